version: "2"
run:
  build-tags: [e2e, netgo, osusergo, grpcnotrace]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, gosec, misspell, modernize, nilerr, nolintlint, revive, rowserrcheck, sqlclosecheck, unconvert, usestdlibvars]
  settings:
    gosec:
      # Paths and commands come from the owner's own flags, and audio code converts integer widths throughout.
      excludes: [G104, G115, G204, G301, G302, G304, G306, G404, G702, G703, G704, G705]
    misspell:
      ignore-rules: [mosquitto]
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments: [{allowed-packages: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]}]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [gosec]
      # Owners have such keys, and Debian's age-keygen makes no other kind.
      - text: 'SA1019: age\..* not post-quantum'
        linters: [staticcheck]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [nova.home.arpa/nova]
