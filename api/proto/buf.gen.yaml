version: v2
plugins:
  - local: protoc-gen-go
    out: .
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: .
    opt: paths=source_relative
  - local: protoc-gen-grpc-gateway
    out: .
    strategy: all
    opt: [paths=source_relative, grpc_api_configuration=../../bin/routes.yaml]
  - local: protoc-gen-openapiv2
    out: .
    strategy: all
    opt: [grpc_api_configuration=../../bin/routes.yaml, allow_merge=true, merge_file_name=openapi, output_format=yaml, openapi_naming_strategy=fqn, disable_default_errors=true]
