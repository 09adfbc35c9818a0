version: v2
clean: true
inputs:
  - directory: ../../../api/proto
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: src/gen
    strategy: all
    opt: target=ts
