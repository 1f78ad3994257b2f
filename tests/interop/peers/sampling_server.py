"""A server on the official Python SDK that asks its client for sampling, with and without tools."""

from typing import Annotated

from mcp.server.mcpserver import MCPServer, Resolve, Sample
from mcp.types import (
    CreateMessageResult,
    CreateMessageResultWithTools,
    SamplingMessage,
    TextContent,
    Tool,
)

server = MCPServer("sampling")
QUESTION = [SamplingMessage(role="user", content=TextContent(type="text", text="Weather in Bern?"))]


def plain() -> Sample:
    return Sample(QUESTION, max_tokens=50)


def with_tools() -> Sample:
    return Sample(QUESTION, max_tokens=50, tools=[Tool(name="weather", input_schema={"type": "object"})])


@server.tool()
def say(reply: Annotated[CreateMessageResult, Resolve(plain)]) -> str:
    return f"Heard {reply.content.text}"


@server.tool()
def plan(reply: Annotated[CreateMessageResultWithTools, Resolve(with_tools)]) -> str:
    return f"{reply.stop_reason}: {reply.content.name} {reply.content.input}"


server.run()
