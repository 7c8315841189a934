// Colours and indentation. The shapes of tokens are C's; the words come from the compiler.

import { StreamLanguage, type StringStream } from "@codemirror/language";
import { tagHighlighter, tags } from "@lezer/highlight";

export interface Vocabulary {
  keywords: string[];
  types: string[];
  constants: string[];
}

interface State {
  inBlockComment: boolean;
  inDocComment: boolean;
  /** Open brackets of any kind. */
  depth: number;
}

const NUMBER = /^(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)\w*/i;

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.meta], class: "code-keyword" },
  { tag: [tags.typeName, tags.annotation], class: "code-type" },
  { tag: [tags.function(tags.variableName), tags.propertyName], class: "code-function" },
  { tag: [tags.number, tags.atom], class: "code-constant" },
  { tag: tags.string, class: "code-string" },
  { tag: tags.comment, class: "code-comment" },
]);

function comment(stream: StringStream, state: State): string | undefined {
  if (stream.sol()) state.inDocComment = false;
  if (state.inDocComment) return stream.match(/^@\w+/) ? "annotation" : (stream.match(/^.[^@]*/s), "comment");
  if (state.inBlockComment || stream.match("/*")) {
    state.inBlockComment = !stream.match(/^.*?\*\//);
    if (state.inBlockComment) stream.skipToEnd();
    return "comment";
  }
  state.inDocComment = Boolean(stream.match(/^\/\/\/(?!\/)/));
  return state.inDocComment || stream.match(/^\/\/.*/s) ? "comment" : undefined;
}

export function shaderLanguage({ keywords, types, constants }: Vocabulary): StreamLanguage<State> {
  const styles = new Map<string, string>();
  for (const [words, style] of [[constants, "atom"], [types, "typeName"], [keywords, "keyword"]] as const) {
    for (const word of words) styles.set(word, style);
  }

  function code(stream: StringStream, state: State): string | null {
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
    if (stream.match(/^#\s*\w+/)) return "meta";
    if (stream.match(NUMBER)) return "number";
    if (stream.match(/^\w+/)) {
      return styles.get(stream.current()) ?? (stream.match(/^\s*\(/, false) ? "variableName.function" : null);
    }
    const character = stream.next()!;
    if ("{[(".includes(character)) state.depth++;
    if ("}])".includes(character)) state.depth = Math.max(0, state.depth - 1);
    return null;
  }

  return StreamLanguage.define<State>({
    startState: () => ({ inBlockComment: false, inDocComment: false, depth: 0 }),
    token: (stream, state) => comment(stream, state) ?? code(stream, state),
    indent: (state, line, { unit }) => (state.inBlockComment ? null : Math.max(0, state.depth - Number(/^[}\])]/.test(line))) * unit),
    languageData: {
      commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
      closeBrackets: { brackets: ["(", "[", "{", '"'] },
      indentOnInput: /^\s*[{}]$/,
    },
  });
}
