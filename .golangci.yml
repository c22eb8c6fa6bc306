version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - fatcontext
    - funlen
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - rowserrcheck
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    depguard:
      rules:
        logging:
          files: ["!**/bench/**"]
          deny:
            - pkg: log$
              desc: logs are structured, and go through the *slog.Logger that a package is given
        everywhere:
          deny:
            - pkg: math/rand$
              desc: math/rand/v2 replaces it
        leaves:
          files: ["**/internal/config/*.go", "**/internal/fair/*.go", "**/internal/fold/*.go", "**/internal/runner/*.go", "**/internal/tabular/jsonenc/*.go", "**/internal/cli/logbuf/*.go", "!$test"]
          deny:
            - pkg: github.com/dowser-search/dowser
              desc: everything may import these packages, so they import nothing of ours
        core:
          list-mode: lax
          files: ["**/internal/access/*.go", "**/internal/records/*.go", "**/internal/docs/*.go", "!$test"]
          allow:
            - github.com/dowser-search/dowser/internal/access$
            - github.com/dowser-search/dowser/internal/config$
            - github.com/dowser-search/dowser/internal/fair$
            - github.com/dowser-search/dowser/internal/fold$
            - github.com/dowser-search/dowser/internal/runner$
            - github.com/dowser-search/dowser/internal/tabular/jsonenc$
          deny:
            - pkg: github.com/dowser-search/dowser
              desc: the core declares the interfaces; sources, engines and transports import it, never the reverse
        records:
          files: ["**/internal/records/**", "!$test"]
          deny:
            - pkg: github.com/dowser-search/dowser/internal/docs
              desc: the two searches share nothing but folding
        docs:
          files: ["**/internal/docs/**", "!$test"]
          deny:
            - pkg: github.com/dowser-search/dowser/internal/records
              desc: the two searches share nothing but folding
            - pkg: github.com/dowser-search/dowser/internal/access
              desc: documentation is the same for every caller
        below-the-api:
          files: ["**/internal/records/**", "**/internal/docs/**", "**/internal/access/**", "**/internal/auth/**", "!$test"]
          deny:
            - pkg: github.com/dowser-search/dowser/internal/api
              desc: a request runs one way, from transport to api to service to index
            - pkg: github.com/dowser-search/dowser/internal/server
              desc: a request runs one way, from transport to api to service to index
            - pkg: github.com/dowser-search/dowser/internal/server/mcptools
              desc: a request runs one way, from transport to api to service to index
        transports:
          files: ["**/internal/api/*.go", "**/internal/server/*.go", "**/internal/server/mcptools/*.go", "**/internal/server/admin/*.go", "!$test"]
          deny:
            - pkg: github.com/dowser-search/dowser/internal/records/
              desc: only app names a backend, so no route can reach an index without passing the scope
            - pkg: github.com/dowser-search/dowser/internal/docs/
              desc: only app names an index or a source
        commands:
          files: ["**/internal/cli/*.go", "!$test"]
          deny:
            - pkg: github.com/dowser-search/dowser/internal/records/
              desc: only app names a backend
        top:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/cli/demo/**", "!$test"]
          deny:
            - pkg: github.com/dowser-search/dowser/internal/app
              desc: app puts the other packages together, and only commands call it
            - pkg: github.com/dowser-search/dowser/internal/cli
              desc: only main calls the commands
        product:
          files: ["**/internal/**", "**/cmd/**", "!**/bench/**", "!**/testenv/**", "!**/backendtest/**", "!$test"]
          deny:
            - pkg: github.com/dowser-search/dowser/internal/testenv
              desc: test support stays out of the binary
            - pkg: testing$
              desc: test support stays out of the binary
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets: [std-error-handling]
    rules:
      # A table of cases is long without being hard to read.
      - path: _test\.go
        linters: [funlen, gocognit]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/dowser-search/dowser]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
