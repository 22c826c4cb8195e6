# What the conformance suite tries on revisions up to 2025-11-25 and the endpoint does not do.
server:
  # Optional, and deprecated by the protocol. The server logs to its own standard error.
  - logging-set-level
  - tools-call-with-logging
  # A call is answered in one piece. Long work is a job, whose progress the REST API gives.
  - tools-call-with-progress
  # These send a request to the client, whose reply only a session could bring back to the same worker.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  # Optional, not advertised, and in need of a session.
  - resources-subscribe
  - resources-unsubscribe
  # These warn that there is no session, and so no stream to resume.
  - server-sse-polling
  - server-sse-multiple-streams
  # It looks for one fixed schema with $defs. Ours are written out flat, which more clients can read.
  - json-schema-2020-12
