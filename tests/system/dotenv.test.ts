import assert from "node:assert/strict";
import { Dotenv } from "../../system/dotenv.ts";

Deno.test("a value that would be misread is refused with its cause, and spoils no other", () => {
  const faults: [string, RegExp][] = [
    ["A=k7#Vq9xLm2", /cut off at its #/],
    ["A=#Vq9", /cut off at its #/],
    ["export A = http://h/#Vq9 # note", /cut off at its #/],
    ["A=$(openssl rand -hex 32)", /holds a command/],
    ['A="$(cat Vq9)"', /holds a command/],
    ["A=`cat Vq9`", /holds a command/],
    ["A=${OTHER}", /another variable/],
    ['A="Bearer $OTHER"', /another variable/],
    ["A=%OTHER%", /another variable/],
    ['A="Vq9', /quote that is not closed/],
    ['A="k7"Vq9', /quote that is not closed/],
    ['A="k7\\"Vq9"', /quote that is not closed/],
    ["A=“Vq9”", /typographic quotes/],
    ["A=k7\\\nVq9", /backslash/],
    ['A="C:\\new"', /line break/],
    ["A: Vq9", /cannot be read/],
    ["set A=Vq9", /cannot be read/],
    ['$env:A = "Vq9"', /cannot be read/],
  ];
  for (const [line, cause] of faults) {
    const file = new Dotenv(".env", `B=1\r\n${line}\r\nC=2`);
    assert.throws(() => file.get("A"), ({ message }) => {
      assert.match(message, cause);
      return message.startsWith(".env:2: ") && !message.includes("Vq9");
    }, line);
    assert.deepEqual([file.get("B"), file.get("C")], ["1", "2"], line);
  }
  assert.throws(() => new Dotenv(".env", 'B="open\nA="1"').get("A"), {
    message: /^\.env:2: .* cannot be read/,
    hint: /close any quote/,
  });
});

Deno.test("a value that means one thing is read", () => {
  for (
    const [text, value] of [
      ["A='k7#$(x)${Y}`'", "k7#$(x)${Y}`"],
      ['A="k7#Vq9" # it\'s "quoted"', "k7#Vq9"],
      ["A=k7 # a $(note)", "k7"],
      ["A= # none", ""],
      ["A=pa$word", "pa$word"],
      ["A=$2b$10$ABCdef", "$2b$10$ABCdef"],
      ["A=it's", "it's"],
      ['A={"a": 1}', '{"a": 1}'],
      ['A="one\nA=k7#x\ntwo"', "one\nA=k7#x\ntwo"],
      ['A="one\\ntwo"', "one\ntwo"],
      ["A=k7#x\n  export A = 2", "2"],
      ["# A=k7#x", undefined],
    ] as const
  ) assert.equal(new Dotenv(".env", text).get("A"), value, text);
});
