"""A tool whose exception the official Python SDK tells only to stderr."""

import sqlite3

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("failing")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def rows() -> int:
    try:
        return len(sqlite3.connect(":memory:").execute("select * from orders").fetchall())
    except sqlite3.Error as error:
        raise RuntimeError("the query failed") from error


server.run()
