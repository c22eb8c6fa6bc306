# The scenarios and checks of the MCP conformance suite that do not apply to Dowser.
# Every other one must pass, and one listed here that starts to pass fails the test too.
server:
  # These call tools, under fixed names, that only the suite's own example server has.
  - tools-call-simple-text
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - tools-call-error
  - tools-call-with-logging
  - tools-call-with-progress
  - json-schema-2020-12
  - http-custom-header-server-validation
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel

  # No tool asks the client for anything.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - input-required-result-basic-elicitation
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-request-state
  - input-required-result-multiple-input-requests
  - input-required-result-multi-round
  - input-required-result-missing-input-response
  - input-required-result-ignore-extra-params
  - input-required-result-non-tool-request
  - input-required-result-result-type
  - input-required-result-tampered-state
  - input-required-result-capability-check

  # These warn that the server issues no session id. It is stateless on purpose.
  - server-sse-polling:server-sse-polling-session
  - server-sse-multiple-streams:server-sse-multiple-streams-session

  # Dowser offers no resources, prompts or completion, and declares none.
  - completion-complete
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image

  # The SDK answers prompts/list with an empty list although prompts are not declared.
  # Refusing the method would pass this check and fail one of `caching`, which calls it regardless.
  - server-stateless:sep-2575-server-declares-prompts-in-discover
