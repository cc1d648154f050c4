// Run by scripts/check-mcp, in a folder that has the official client and conformance suite.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [binary, url, token] = process.argv.slice(2);
const authorization = `Bearer ${token}`;

const transports = {
  http: () => new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit: { headers: { authorization } } }),
  stdio: () => new StdioClientTransport({ command: binary, args: ["mcp"], env: { BLOCKDECK_URL: url, BLOCKDECK_TOKEN: token } }),
};
for (const [name, transport] of Object.entries(transports)) {
  for (const mode of [{ pin: "2026-07-28" }, "legacy"]) {
    const client = new Client({ name: "check-mcp", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(transport());
    const { tools } = await client.listTools();
    const found = await client.callTool({ name: "search_items", arguments: { query: "sticky piston" } });
    assert.match(found.content[0].text, /minecraft:sticky_piston/);
    assert.equal((await client.callTool({ name: "get_blocks", arguments: {} })).isError, true);
    console.log(`passed   SDK over ${name}, ${client.getNegotiatedProtocolVersion()}: ${tools.length} tools`);
    await client.close();
  }
}

// The suite cannot send a token, so this adds one. It names the panel where the suite names it.
const proxy = http.createServer((request, response) => {
  const own = `127.0.0.1:${proxy.address().port}`;
  const headers = [...request.rawHeaders.map((it) => it.replace(own, new URL(url).host)), "Authorization", authorization];
  const onward = http.request(url + request.url, { method: request.method, headers }, (answer) => {
    answer.pipe(response.writeHead(answer.statusCode, answer.rawHeaders));
  });
  request.pipe(onward.on("error", () => response.destroy()));
});
await new Promise((listening) => proxy.listen(0, "127.0.0.1", listening));

// Other scenarios, and the checks skipped here, need the suite's fixture tools or a capability that
// Blockdeck does not declare.
const SCENARIOS = ["server-initialize", "ping", "tools-list", "dns-rebinding-protection", "caching", "server-stateless", "http-header-validation"];
for (const scenario of SCENARIOS) {
  const output = fs.mkdtempSync("results-");
  const target = `http://127.0.0.1:${proxy.address().port}/mcp`;
  await new Promise((ended) => execFile("npx", ["conformance", "server", "--url", target, "--scenario", scenario, "-o", output], ended));
  const checks = JSON.parse(fs.readFileSync(fs.globSync(`${output}/**/checks.json`)[0]));
  const applies = (check) => !check.details?.untestable && !/prompts|resources/.test(check.id);
  const verdict = (check) => (check.status === "FAILURE" && !applies(check) ? "SKIPPED" : check.status);
  const groups = Object.groupBy(checks, verdict);
  console.log(`${groups.FAILURE ? "FAILED" : "passed"}   ${scenario}:`, Object.entries(groups).map(([status, all]) => `${all.length} ${status.toLowerCase()}`).join(", "));
  for (const check of [...(groups.FAILURE ?? []), ...(groups.SKIPPED ?? [])]) console.log(`           ${verdict(check).toLowerCase()} ${check.id}: ${check.errorMessage ?? ""}`);
  if (groups.FAILURE) process.exitCode = 1;
  fs.rmSync(output, { recursive: true });
}
proxy.closeAllConnections();
proxy.close();
