// The chat around this page, spoken to as MCP Apps has it: JSON-RPC over `postMessage`.

const NO_SUCH_METHOD = -32601;
const ACKNOWLEDGED = ["ping", "ui/resource-teardown"];
const waiting = new Map();
let lastId = 0;

// The host's origin is not known beforehand.
const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

export const notify = (method, params = {}) => send({ method, params });

export function request(method, params) {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
    send({ id: lastId, method, params });
  });
}

// `handlers` take the host's notifications, by method.
export function listen(handlers) {
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params } = data;
    if (!method) {
      waiting.get(id)?.(data);
      waiting.delete(id);
    } else if (id === undefined) handlers[method]?.(params);
    else if (ACKNOWLEDGED.includes(method)) send({ id, result: {} });
    else send({ id, error: { code: NO_SUCH_METHOD, message: `This view has no ${method}.` } });
  });
}
