#!/usr/bin/env python3
"""Times reads and loads as Arrow, over Flight and HTTP, beside JSON and CSV. It needs pyarrow with Flight.

Each way gets bytes that are ready, and JSON is received without being parsed, so the figures favour JSON and CSV.
"""
import argparse
import contextlib
import http.client
import json
import os
import statistics
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from pyarrow import flight

OMNIGRAPH = Path(__file__).resolve().parent.parent / "bin" / "omnigraph"
ARROW = "application/vnd.apache.arrow.stream"
SCHEMA = "node Reading { code: String @key  sensor: I32  value: F64  day: Date }"
POLICY = """version: 1
groups: {clients: [default]}
rules:
  - {id: all, allow: {actors: {group: clients}, actions: [read, export, change, branch_create]}}
"""
RETURNED = "return { $r.code as code, $r.sensor as sensor, $r.value as value, $r.day as day }"
POINT = "query point($c: String) { match { $r: Reading { code: $c } } %s }" % RETURNED
ALL = "query all() { match { $r: Reading } %s }" % RETURNED
BATCH_ROWS = 65536
POINT_READS = 1000


class Server:
    def __init__(self, folder, heap):
        (folder / "schema.pg").write_text(SCHEMA)
        (folder / "policy.yaml").write_text(POLICY)
        graph, token = folder / "bench.omni", str(uuid.uuid4())
        subprocess.run([OMNIGRAPH, "init", graph, "--schema", folder / "schema.pg"], check=True, capture_output=True)
        environment = {**os.environ, "OMNIGRAPH_SERVER_BEARER_TOKEN": token}
        if heap:
            environment["OMNIGRAPH_JAVA_OPTS"] = f"{environment.get('OMNIGRAPH_JAVA_OPTS', '')} -Xmx{heap}"
        self.process = subprocess.Popen(
            [OMNIGRAPH, "serve", graph, "--bind", "127.0.0.1:0", "--flight-port", "0", "--policy", folder / "policy.yaml"],
            env=environment, stdout=subprocess.PIPE, text=True)
        announced = (line.strip().split("=") for line in self.process.stdout if line.startswith("OMNIGRAPH_"))
        addresses = dict([next(announced), next(announced)])
        self.http = http.client.HTTPConnection(addresses["OMNIGRAPH_LISTEN_ADDR"])
        self.flight = flight.connect("grpc://" + addresses["OMNIGRAPH_FLIGHT_ADDR"])
        self.authorization = "Bearer " + token
        self.options = flight.FlightCallOptions(headers=[(b"authorization", self.authorization.encode())])

    def close(self):
        self.http.close()
        self.flight.close()
        self.process.terminate()
        self.process.wait()

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def post(self, path, body, accept="*/*"):
        self.http.request("POST", "/graphs/bench/" + path, body, {"Authorization": self.authorization, "Accept": accept})
        response = self.http.getresponse()
        assert response.status == 200, response.read()
        return response.read()

    def json_rows(self, request):
        return int(self.post("query", json.dumps(request).encode())[-32:].rpartition(b":")[2][:-1])

    def arrow_rows(self, request):
        return pa.ipc.open_stream(self.post("query", json.dumps(request).encode(), ARROW)).read_all().num_rows

    def flight_rows(self, request):
        ticket = flight.Ticket(json.dumps({"graph": "bench", **request}))
        return self.flight.do_get(ticket, self.options).read_all().num_rows

    def http_load(self, route, body, branch):
        kind = "" if route == "ndjson" else "&type=Reading"
        return json.loads(self.post(f"load/{route}?mode=append&from=main&branch={branch}{kind}", body))["total_entities"]

    def flight_load(self, table, branch):
        command = {"graph": "bench", "type": "Reading", "mode": "append", "from": "main", "branch": branch, "rows": len(table)}
        descriptor = flight.FlightDescriptor.for_command(json.dumps(command))
        writer, receipts = self.flight.do_put(descriptor, table.schema, self.options)
        with writer:
            writer.write_table(table, max_chunksize=BATCH_ROWS)
            writer.done_writing()
            receipt = receipts.read()
        return json.loads(receipt.to_pybytes())["total_entities"]


def readings(rows):
    def below(limit, seed):
        return pc.floor(pc.multiply(pc.random(rows, initializer=seed), limit)).cast(pa.int32())

    numbers = pc.sort_indices(pc.random(rows, initializer=0)).cast(pa.string())
    return pa.table({
        "code": pc.binary_join_element_wise("reading-", numbers, ""),
        "sensor": below(10_000, 1),
        "value": pc.divide(below(10**7, 2).cast(pa.float64()), 1000),
        "day": below(20_000, 3).cast(pa.date32()),
    })


def encodings(table):
    stream, csv = pa.BufferOutputStream(), pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table, max_chunksize=BATCH_ROWS)
    pyarrow.csv.write_csv(table, csv)
    code, sensor, value, day = (column.cast(pa.string()) for column in table.columns)
    lines = pc.binary_join_element_wise(
        '{"type":"Reading","data":{"code":"', code, '","sensor":', sensor, ',"value":', value, ',"day":"', day, '"}}\n', "")
    return stream.getvalue(), csv.getvalue(), b"".join(chunk.buffers()[2] for chunk in lines.chunks)


def compare(server, title, ways, expected, warm_up, rounds, per=1):
    """Runs the ways in turn, and prints the medians of each, in milliseconds for one of `per` operations."""
    samples = {name: [] for name in ways}
    for _ in range(warm_up + rounds):
        for name, way in ways.items():
            cpu, start = server.cpu_seconds(), time.perf_counter()
            rows = way()
            samples[name].append((time.perf_counter() - start, server.cpu_seconds() - cpu))
            assert rows == expected, (name, rows)
    for name, taken in samples.items():
        wall, cpu = (statistics.median(each) * 1000 / per for each in zip(*taken[warm_up:]))
        print(f"| {title} | {name} | {wall:,.{2 if per > 1 else 0}f} | {cpu:,.{2 if per > 1 else 0}f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--heap", help="the server's, such as 512m")
    parser.add_argument("--warm-up", type=int, default=1, help="rounds that are not counted")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--reads-per-load", type=int, default=3, help="how many times as many rounds the reads get")
    parser.add_argument("--skip-point-reads", action="store_true")
    settings = parser.parse_args()
    read_rounds = [settings.reads_per_load * rounds for rounds in (settings.warm_up, settings.rounds)]
    table = readings(settings.rows)
    stream, csv, lines = encodings(table)
    branches = (f"load{n}" for n in range(10**9))
    print("| Work | Way | ms | Server CPU ms |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Server(Path(folder), settings.heap)) as server:
        compare(server, "Load", {
            "Flight": lambda: server.flight_load(table, next(branches)),
            "Arrow over HTTP": lambda: server.http_load("arrow", stream, next(branches)),
            "CSV": lambda: server.http_load("csv", csv, next(branches)),
            "JSONL": lambda: server.http_load("ndjson", lines, next(branches)),
        }, settings.rows, settings.warm_up, settings.rounds)

        readers = {"Flight": server.flight_rows, "Arrow over HTTP": server.arrow_rows, "JSON": server.json_rows}
        everything = {"query": ALL, "branch": "load0"}
        compare(server, "Every row", {
            "Flight scan": lambda: server.flight_rows({"type": "Reading", "branch": "load0", "columns": table.column_names}),
            **{name + " query": lambda read=read: read(everything) for name, read in readers.items()},
        }, settings.rows, *read_rounds)

        if settings.skip_point_reads:
            return
        codes = table["code"].slice(0, POINT_READS).to_pylist()
        compare(server, "One row", {
            name: lambda read=read: sum(read({"query": POINT, "params": {"c": code}, "branch": "load0"}) for code in codes)
            for name, read in readers.items()
        }, len(codes), *read_rounds, per=len(codes))


if __name__ == "__main__":
    main()
