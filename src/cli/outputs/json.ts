import { jsonText } from "../../io/json-text.js";
import type { Output } from "./output.js";

export const json: Output = {
  extension: ".json",
  render: async (result) => [jsonText(result)],
};
