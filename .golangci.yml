version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - unconvert
    - usestdlibvars
  settings:
    misspell:
      mode: restricted
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
formatters:
  enable:
    - gofmt
