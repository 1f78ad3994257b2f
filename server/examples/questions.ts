export interface ExampleQuestion {
  server: string;
  text: string;
  /** What a newcomer can learn from its answer. */
  shows: string;
}

/** The questions of examples/*.mcp.yaml. */
export const EXAMPLE_QUESTIONS: ExampleQuestion[] = [
  {
    server: "assets",
    text: "Which laptop is assigned to Anna Keller?",
    shows: "The id from one call goes into the next.",
  },
  {
    server: "kb",
    text: "How do I connect to the VPN?",
    shows: "It searches, and then reads the best hit.",
  },
  {
    server: "release",
    text: "I changed app.ts and the tests failed. Is the release ready for review?",
    shows: "Your words become typed arguments.",
  },
  {
    server: "assets",
    text: "Which laptop is assigned to Max Mustermann?",
    shows: "“Not found” is a result, and no id is guessed.",
  },
];
