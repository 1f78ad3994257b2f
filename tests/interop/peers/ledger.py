"""A server with a transaction, which takes several calls. It is on the official Python SDK."""

import sqlite3

from mcp.server.mcpserver import MCPServer

server = MCPServer("ledger")
db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
db.execute("CREATE TABLE entries (amount INTEGER)")


@server.tool()
def begin() -> None:
    db.execute("BEGIN")


@server.tool()
def add(amount: int) -> None:
    db.execute("INSERT INTO entries VALUES (?)", (amount,))


@server.tool()
def commit() -> None:
    db.execute("COMMIT")


@server.tool()
def rollback() -> None:
    db.execute("ROLLBACK")


@server.tool()
def total() -> int:
    return db.execute("SELECT TOTAL(amount) FROM entries").fetchone()[0]


server.run()
