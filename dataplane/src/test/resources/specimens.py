"""Loads and reads the graph of specimens with pyarrow, in each encoding that data frames produce."""
import datetime as dt
import decimal
import hashlib
import json
import os

import pyarrow as pa
from pyarrow import flight

client = flight.connect(os.environ["FLIGHT_URL"])


def load(*batches, **command):
    descriptor = flight.FlightDescriptor.for_command(json.dumps({"graph": "bikes", "type": "Specimen", "rows": "unknown", **command}))
    options = flight.FlightCallOptions(write_options=write_options)
    writer, _ = client.do_put(descriptor, batches[0].schema, options)
    with writer:
        for batch in batches:
            writer.write_batch(batch)


def scan(type="Specimen"):
    table = client.do_get(flight.Ticket(json.dumps({"graph": "bikes", "type": type}))).read_all()
    table.validate(full=True)
    return table


def rows():
    return {row["id"]: {k: v for k, v in row.items() if v is not None} for row in scan().to_pylist()}


def refused(text, **columns):
    try:
        load(pa.record_batch({"name": ["refused"], **columns}))
    except pa.ArrowException as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"loaded, not refused with: {text}")


write_options = pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True)

full = rows()["zoë 🦎"]
assert (full["count"], full["huge"], full["day"]) == (2**32 - 1, 2**64 - 1, dt.date(1969, 12, 31)), full
assert full["photo"] == {
    "length": 5, "sha256": hashlib.sha256(b"hello").hexdigest(), "media_type": "text/plain", "uri": None}, full

before = scan().drop_columns("photo")
load(*before.to_batches(), mode="overwrite")
assert scan().drop_columns("photo").to_pylist() == before.to_pylist()

noon = dt.datetime(2031, 3, 9, 12, 0, 0, 123456)
batch = pa.record_batch({
    "name": pa.array(["cut off", "a name of more than twelve bytes", "short"], pa.string_view()),
    "small": pa.array([0.0, 36.0, None]),
    "big": pa.array([0, 255, 1], pa.uint8()),
    "ratio": pa.array([0, 2, -3], pa.int16()),
    "day": pa.array([None, dt.datetime(2031, 3, 9), None], pa.timestamp("ns")),
    "at": pa.array([None, noon, None], pa.timestamp("us")),
    "grade": pa.DictionaryArray.from_arrays(pa.array([0, 1, None], pa.int8()), ["good", "poor"]),
    "tags": pa.array([["x"], ["y", "z"], None], pa.large_list(pa.large_string())),
    "shape": pa.array([None, [1, 2, 3], None], pa.list_(pa.float64())),
    "photo": pa.array([None, b"\x00\xff", b""], pa.binary()),
})
load(batch.slice(1))
loaded = rows()
assert "cut off" not in loaded
long = loaded["a name of more than twelve bytes"]
assert long.pop("photo")["length"] == 2
assert long.pop("at").isoformat() == "2031-03-09T12:00:00.123000+00:00"
assert long == {"id": long["name"], "name": long["name"], "small": 36, "big": 255, "ratio": 2.0,
                "day": dt.date(2031, 3, 9), "grade": "poor", "tags": ["y", "z"], "shape": [1.0, 2.0, 3.0]}, long
assert loaded["short"]["photo"]["length"] == 0

load(pa.record_batch({"name": ["short"], "big": pa.nulls(1)}), mode="upsert")
assert "big" not in rows()["short"] and rows()["short"]["ratio"] == -3

grown = [["p"], ["p", "q"], ["r"]]
load(*[pa.record_batch({"name": pa.DictionaryArray.from_arrays([len(names) - 1], names)}) for names in grown])
assert {"p", "q", "r"} <= rows().keys()

load(pa.record_batch({"number": [1, 2]}), type="Shelf")
load(pa.record_batch({"from": [1], "to": [2], "steps": [7]}), type="Next")
assert scan("Next").drop_columns("id").to_pylist() == [{"from": "1", "to": "2", "steps": 7}]

refused("row 1: Specimen.small: expected I32, found 1.5", small=[1.5])
refused("row 1: Specimen.small: 2147483648 is out of range", small=[2**31])
refused("row 1: Specimen.exact: NaN is out of range", exact=[float("nan")])
refused("row 1: Specimen.day: expected Date, found 19723", day=[19723])
refused("has a time of day", day=[noon])
refused("outside the years", at=pa.array([2**62], pa.timestamp("ms")))
refused("a list cannot hold null", tags=[["a", None]])
refused("expected Vector(3), found an array of 2", shape=pa.array([[1, 2]], pa.list_(pa.float32(), 2)))
refused("expected F32, found null", shape=pa.array([[1, None, 3]], pa.list_(pa.float32(), 3)))
refused("row 1: Specimen.grade is \"fair\"", grade=["fair"])
refused("column \"exact\": no property holds the Arrow type Decimal", exact=[decimal.Decimal(1)])
refused("column \"photo\": no property holds a struct", photo=[{"length": 1}])
write_options = pa.ipc.IpcWriteOptions(compression="zstd")
refused("without compression", small=[1])
assert "refused" not in rows()
print("done")
