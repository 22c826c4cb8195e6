// A chat that shows one tool call, made of the official MCP client and the official AppBridge.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, getToolUiResourceUri, PostMessageTransport, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";

// What the specification has a host enforce on a view that declares no domains.
const CSP = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";
const ABLE = { serverTools: {}, serverResources: {}, updateModelContext: { text: {} } };

window.told = [];
window.call = async (name, given, { token, theme = "light" }) => {
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } };
  const client = (window.client = new Client({ name: "host", version: "1" }, { capabilities: { extensions } }));
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location), { requestInit: { headers } }));
  const tool = (await client.listTools()).tools.find((one) => one.name === name);
  const [view] = (await client.readResource({ uri: getToolUiResourceUri(tool) })).contents;
  if (view.mimeType !== RESOURCE_MIME_TYPE) throw new Error(`A view cannot be ${view.mimeType}.`);

  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", style: "width: 100%; border: 0; display: block" });
  document.body.replaceChildren(frame);
  const hostContext = { theme, displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"] };
  const bridge = (window.bridge = new AppBridge(client, { name: "host", version: "1" }, ABLE, { hostContext }));
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.onupdatemodelcontext = async ({ content }) => (told.push(content[0].text), {});
  bridge.onrequestdisplaymode = async ({ mode }) => ((frame.style.height = mode === "fullscreen" ? "100vh" : ""), { mode });
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = view.text.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${CSP}">`);
  await initialized;
  await bridge.sendToolInput({ arguments: given });
  await bridge.sendToolResult(await client.callTool({ name, arguments: given }));
};
