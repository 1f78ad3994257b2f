export const OPENAI_URL = "https://api.openai.com/v1";
export const DEFAULT_MODEL = "gpt-6-luna";

/** True for OpenAI's own API, its regional hosts included. */
export function isOpenAi(baseUrl: string): boolean {
  return /^https:\/\/(?:[a-z]+\.)?api\.openai\.com$/.test(URL.parse(baseUrl)?.origin ?? "");
}
