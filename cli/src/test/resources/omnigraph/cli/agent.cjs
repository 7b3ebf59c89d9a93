// An agent's task on the official TypeScript client. Arguments: a URL and a token, or the command that serves stdio.
const assert = require("node:assert/strict");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function main(first, ...rest) {
  const overHttp = first.startsWith("http://");
  const client = new Client({ name: "test", version: "1" });
  const complaints = [];
  client.onerror = (error) => complaints.push(error);
  await client.connect(
    overHttp
      ? new StreamableHTTPClientTransport(new URL(first), { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } })
      : new StdioClientTransport({ command: first, args: rest, env: process.env }),
  );

  const graph = overHttp ? { graph: "ferries" } : {};
  const call = async (name, args) => {
    const result = await client.callTool({ name, arguments: { ...graph, ...args } });
    assert.equal(result.isError, false, result.content[0].text);
    return result.structuredContent;
  };
  const query = "query q() { match { $p: Pier } return { $p.name as name } order { name } }";
  const names = async () => (await call("query", { query })).rows.map((row) => row.name);

  try {
    assert.ok((await client.listTools()).tools.some((tool) => tool.name === "branches_merge"));
    assert.match((await client.readResource({ uri: "omnigraph://graphs/ferries/schema" })).contents[0].text, /node Pier/);
    assert.deepEqual(await names(), ["Alder"]);
    await call("branches_create", { name: "draft" });
    await call("mutate", { query: "query add($n: String) { insert Pier { name: $n } }", params: { n: "Bök 🚢" }, branch: "draft" });
    assert.deepEqual(await names(), ["Alder"]);
    const diff = await call("branches_diff", { source: "draft" });
    assert.deepEqual(diff.changes.map((change) => [change.op, change.id]), [["insert", "Bök 🚢"]]);
    assert.equal((await call("branches_merge", { source: "draft" })).outcome, "fast_forward");
    assert.deepEqual(await names(), ["Alder", "Bök 🚢"]);

    const refused = await client.callTool({ name: "branches_create", arguments: { ...graph, name: "draft" } });
    assert.equal(refused.structuredContent.status, 409);
    assert.deepEqual(complaints, []);
  } finally {
    await client.close();
  }
  console.log("done");
}

main(...process.argv.slice(2));
