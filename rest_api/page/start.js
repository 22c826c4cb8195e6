// Shows the schema, after asking for a token if the server wants one. The token is kept only in this page.
const form = document.getElementById("sign-in");

async function show(token) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const reply = await fetch("/api/v1/schema", { headers });
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.detail);
  form.hidden = true;
  const page = SwaggerUIBundle({
    spec: body,
    dom_id: "#api",
    deepLinking: true,
    filter: true,
    validatorUrl: null,
    onComplete: () => token && page.preauthorizeApiKey("token", token),
  });
}

function ask(error) {
  document.getElementById("refusal").textContent = error.message;
  form.hidden = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  show(document.getElementById("token").value.trim()).catch(ask);
});
show().catch(ask);
