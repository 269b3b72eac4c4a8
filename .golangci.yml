version: "2"

run:
  build-tags: [e2e]
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # Imports point one way: main to cli to command to the stages to the libraries.
    depguard:
      rules:
        cli:
          files: [$all, "!$test", "!${config-path}/main.go"]
          deny:
            - pkg: github.com/tfwarden/tfwarden/internal/cli$
              desc: only main imports cli
        command:
          files: [$all, "!$test", "!**/internal/cli/*.go"]
          deny:
            - pkg: github.com/tfwarden/tfwarden/internal/command$
              desc: only cli imports command
        stages:
          files: [$all, "!$test", "!**/internal/{cli,command}/*.go"]
          deny:
            - pkg: github.com/tfwarden/tfwarden/internal/scope$
              desc: only command joins the stages
            - pkg: github.com/tfwarden/tfwarden/internal/planner$
              desc: only command joins the stages
            - pkg: github.com/tfwarden/tfwarden/internal/gate$
              desc: only command joins the stages
            - pkg: github.com/tfwarden/tfwarden/internal/publish$
              desc: only command joins the stages
        publish:
          files: ["**/internal/publish/*.go", "!$test"]
          deny:
            - pkg: github.com/tfwarden/tfwarden/internal/plan$
              desc: publish sees only the scrubbed result, never a plan's values
            - pkg: github.com/tfwarden/tfwarden/internal/value$
              desc: publish sees only the scrubbed result, never a plan's values
            - pkg: github.com/tfwarden/tfwarden/internal/bundle$
              desc: publish sees only the scrubbed result, never a plan's values
        report:
          list-mode: lax
          files: ["**/internal/report/*.go", "!$test"]
          allow:
            - github.com/tfwarden/tfwarden/internal/prose$
            - github.com/tfwarden/tfwarden/internal/result$
          deny:
            - pkg: github.com/tfwarden/tfwarden/internal/
              desc: report sees only the scrubbed result
        result:
          list-mode: lax
          files: ["**/internal/result/*.go", "!$test"]
          allow:
            - github.com/tfwarden/tfwarden/internal/prose$
          deny:
            - pkg: github.com/tfwarden/tfwarden/internal/
              desc: result is plain data
        pure:
          files:
            - "**/internal/{secret,value,diff,access,redact,guard,drift,expiry,unmanaged,review,volatile,result,report}/*.go"
            - "!$test"
          deny:
            - pkg: os$
              desc: this package does no I/O; take a reader or plain data
            - pkg: os/exec
              desc: this package does no I/O; processes belong to terraform
            - pkg: net/http
              desc: this package does no I/O; requests belong to github and alert
        testkit:
          files: [$all, "!$test", "!**/internal/test/**"]
          deny:
            - pkg: github.com/tfwarden/tfwarden/internal/test/
              desc: the fakes and fixtures are for tests
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments:
            - allow-types-before: "*testing.T,testing.TB"
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
  exclusions:
    presets: [std-error-handling]
    rules:
      # go-json-experiment/json has this option; staticcheck does not know it.
      - linters: [staticcheck]
        text: "SA5008: .*unknown `embed` tag option"

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
