export const SKILLS: Record<string, string> = {
  "try-a-client/SKILL.md": `---
name: try-a-client
description: Try an MCP client against this server, one feature at a time.
metadata:
  version: "1"
---

Call the tools in the order of references/steps.md, and say which results the client could show.
`,
  "try-a-client/references/steps.md":
    "1. echo\n2. test_image_content\n3. test_tool_with_progress\n",
};
