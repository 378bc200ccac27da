"""The terminal and an MCP client, each talking to a process of its own."""

import asyncio
import os

from mcp import Client, StdioServerParameters

from tests.support.commands import SCRIPTS, run


def play(folder, typed, *options, path="story.json", **more):
    return run("play", path, "--store", "games.sqlite", *options, input=typed, cwd=folder, **more)


def with_client(folder, script, *paths):
    async def main():
        arguments = ["mcp", *map(str, paths), "--store", str(folder / "games.sqlite")]
        server = StdioServerParameters(
            command=str(SCRIPTS / "storyproof"), args=arguments, env=dict(os.environ)
        )
        heard = []
        async with Client(server) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                heard.append(result.model_dump_json())
                assert bool(result.is_error) == fails, result
                return result.content[0].text if fails else result.structured_content

            await script(client, call)
        return "\n".join(heard)

    return asyncio.run(main())
