// The TypeScript SDK's client. It talks to the test as client.py does.
const { createInterface } = require("node:readline");
const { Client, StreamableHTTPClientTransport, UnauthorizedError } = require("@modelcontextprotocol/client");

const [url, callback] = process.argv.slice(2);
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const say = (message) => console.log(JSON.stringify(message));
const kept = {};
const authProvider = {
  redirectUrl: callback,
  clientMetadata: { client_name: "Test chat", redirect_uris: [callback] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  redirectToAuthorization: say,
};

async function connected() {
  const client = new Client({ name: "test", version: "1" });
  const transport = new StreamableHTTPClientTransport(new URL(url), { authProvider });
  try {
    await client.connect(transport);
    return client;
  } catch (error) {
    if (!(error instanceof UnauthorizedError)) throw error;
    await transport.finishAuth(new URL((await lines.next()).value).searchParams);
    return connected();
  }
}

connected().then(async (client) => {
  do {
    const result = await client.callTool({ name: "list_worlds", arguments: {} });
    say({ result: result.structuredContent, ...kept.tokens, client_id: kept.client.client_id });
  } while (!(await lines.next()).done);
  await client.close();
});
