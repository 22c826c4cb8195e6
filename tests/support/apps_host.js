// A chat that shows one tool call, made of the official MCP client and the official AppBridge.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, getToolUiResourceUri, PostMessageTransport, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";

const ABLE = { serverTools: {}, serverResources: {}, updateModelContext: { text: {} } };

window.told = [];
window.call = async (name, given, { token, theme, sandbox }) => {
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } };
  const client = new Client({ name: "host", version: "1" }, { capabilities: { extensions } });
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location), { requestInit: { headers } }));
  const tool = (await client.listTools()).tools.find((one) => one.name === name);
  const [view] = (await client.readResource({ uri: getToolUiResourceUri(tool) })).contents;
  if (view.mimeType !== RESOURCE_MIME_TYPE) throw new Error(`A view cannot be ${view.mimeType}.`);

  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts allow-same-origin", style: "width: 100%; border: 0; display: block" });
  document.body.replaceChildren(frame);
  const hostContext = { theme, displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"] };
  const bridge = (window.bridge = new AppBridge(client, { name: "host", version: "1" }, ABLE, { hostContext }));
  bridge.onsandboxready = () => bridge.sendSandboxResourceReady({ html: view.text });
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.onupdatemodelcontext = async ({ content }) => (told.push(content[0].text), {});
  bridge.onrequestdisplaymode = async ({ mode }) => ((frame.style.height = mode === "fullscreen" ? "100vh" : ""), { mode });
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = sandbox;
  await initialized;
  await bridge.sendToolInput({ arguments: given });
  await bridge.sendToolResult(await client.callTool({ name, arguments: given }));
};
