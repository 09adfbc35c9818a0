# An MCP server for background tasks, which the Household's spec.outside.tasks turns on.
apiVersion: nova.home.arpa/v1
kind: ToolServer
metadata:
  name: library
spec:
  url: https://library.example.org/mcp
  tokenSecretRef: {name: library, key: token}
  tools:
    - {name: find_book, risk: ordinary}
    - {name: reserve_book, risk: sensitive}
