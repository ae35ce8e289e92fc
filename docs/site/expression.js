// C's integer expressions in a lane's numbers: a parser, and arithmetic with C's types and conversions.
"use strict";

/** A fault in what the reader typed. `at` is where it is in the text, if that is known. */
class InputError extends Error {
  constructor(message, at) {
    super(message);
    this.at = at;
  }
}

/**
 * Turns text into a function from a lane's number to a BigInt. Both may throw an InputError.
 * The lane is one of warp `warp`, in a block of `width` by `height` threads. With a `row`, the text
 * may be `name[i]`, or `name[i][j]` for an array with rows of that length.
 */
const parseExpression = (() => {
  // In the order of C's conversions: the later of two types is that of their result.
  const TYPES = [
    { name: "int", bits: 32, signed: true },
    { name: "unsigned", bits: 32, signed: false },
    { name: "long", bits: 64, signed: true },
    { name: "unsigned long", bits: 64, signed: false },
  ];
  const [INT, UNSIGNED] = TYPES;

  function namesIn({ width, height, warp }) {
    const thread = (lane) => warp * BigInt(WARP_SIZE) + BigInt(lane);
    const x = (lane) => thread(lane) % width;
    const y = (lane) => thread(lane) / width;
    return new Map([
      ["lane", { type: INT, value: BigInt }],
      ["x", { type: INT, value: x }],
      ["y", { type: INT, value: y }],
      ["threadIdx.x", { type: UNSIGNED, value: x }],
      ["threadIdx.y", { type: UNSIGNED, value: y }],
      ["blockDim.x", { type: UNSIGNED, value: () => width }],
      ["blockDim.y", { type: UNSIGNED, value: () => height }],
    ]);
  }

  // From the loosest to the tightest.
  const LEVELS = [
    ["||"], ["&&"], ["|"], ["^"], ["&"], ["==", "!="], ["<", "<=", ">", ">="], ["<<", ">>"],
    ["+", "-"], ["*", "/", "%"],
  ];
  const ARITHMETIC = {
    "|": (a, b) => a | b, "^": (a, b) => a ^ b, "&": (a, b) => a & b, "+": (a, b) => a + b,
    "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b,
  };
  const COMPARISONS = {
    "==": (a, b) => a === b, "!=": (a, b) => a !== b, "<": (a, b) => a < b,
    "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
  };

  const convert = (type, value) => (type.signed ? BigInt.asIntN : BigInt.asUintN)(type.bits, value);
  const common = (a, b) => TYPES[Math.max(TYPES.indexOf(a.type), TYPES.indexOf(b.type))];
  const truth = (test) => ({ type: INT, value: (lane) => (test(lane) ? 1n : 0n) });

  function result(type, value, token, lane) {
    if (type.signed && convert(type, value) !== value)
      throw new InputError(`In lane ${lane}, this ${token.text} overflows ${type.name}.`, token.at);
    return convert(type, value);
  }

  function literal({ text, at }) {
    const match = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/.exec(text.toLowerCase());
    if (!match) throw new InputError(`${text} is not a C integer.`, at);
    const [, digits, suffix] = match;
    const value = BigInt(digits.replace(/^0(?=\d)/, "0o"));
    const type = TYPES.find((candidate) =>
      convert(candidate, value) === value && (candidate.bits === 64 || !suffix.includes("l")) &&
      (suffix.includes("u") ? !candidate.signed : candidate.signed || digits[0] === "0"));
    if (!type) throw new InputError(`${text} is too large.`, at);
    return { type, value: () => value };
  }

  function unary(token, operand) {
    if (token.text === "!") return truth((lane) => operand.value(lane) === 0n);
    const apply = { "+": (a) => a, "-": (a) => -a, "~": (a) => ~a }[token.text];
    const { type } = operand;
    return { type, value: (lane) => result(type, apply(operand.value(lane)), token, lane) };
  }

  function shift(token, left, right) {
    const { type } = left;
    return { type, value(lane) {
      const [a, count] = [left.value(lane), right.value(lane)];
      if (count < 0n || count >= type.bits) {
        throw new InputError(
          `In lane ${lane}, this shifts by ${count}. C allows 0 to ${type.bits - 1}.`, token.at);
      }
      return convert(type, token.text === "<<" ? a << count : a >> count);
    } };
  }

  function binary(token, left, right) {
    const sign = token.text;
    if (sign === "&&") return truth((lane) => left.value(lane) && right.value(lane));
    if (sign === "||") return truth((lane) => left.value(lane) || right.value(lane));
    if (sign === "<<" || sign === ">>") return shift(token, left, right);
    const type = common(left, right);
    const operands = (lane) => [left, right].map((side) => convert(type, side.value(lane)));
    if (sign in COMPARISONS) return truth((lane) => COMPARISONS[sign](...operands(lane)));
    return { type, value(lane) {
      const [a, b] = operands(lane);
      if (b === 0n && "/%".includes(sign))
        throw new InputError(`In lane ${lane}, this divides by zero.`, token.at);
      return result(type, ARITHMETIC[sign](a, b), token, lane);
    } };
  }

  function choice(test, yes, no) {
    const type = common(yes, no);
    return { type, value: (lane) => convert(type, (test.value(lane) ? yes : no).value(lane)) };
  }

  /** The place of `[outer][inner]` in an array whose rows are `row` long. */
  const element = (outer, token, inner, row) => ({ value(lane) {
    const column = inner.value(lane);
    if (column < 0n || column >= row) {
      throw new InputError(
        `In lane ${lane}, this is column ${column}, and a row has only 0 to ${row - 1n}.`, token.at);
    }
    return outer.value(lane) * row + column;
  } });

  return (text, block, row) => {
    const names = namesIn(block);
    const tokens = Array.from(text.matchAll(/[\w.]+|<<|>>|[<>=!]=|&&|\|\||\+\+|--|\S/gu),
                              (match) => ({ text: match[0], at: match.index }));
    tokens.push({ text: "", at: text.trimEnd().length });
    let next = 0;
    const accept = (...signs) => (signs.includes(tokens[next].text) ? tokens[next++] : null);

    function fail(wanted) {
      const { text: found, at } = tokens[next];
      if (found === "=") throw new InputError("To compare, write ==.", at);
      throw new InputError(
        found ? `Expected ${wanted}, but found ${found}.` : `Expected ${wanted} at the end.`, at);
    }

    function operand() {
      const token = tokens[next];
      if (accept("+", "-", "~", "!")) return unary(token, operand());
      if (accept("(")) {
        const inner = conditional();
        return accept(")") ? inner : fail("an operator or a closing bracket");
      }
      if (!/^[\w.]/.test(token.text)) fail("a number, lane or an opening bracket");
      ++next;
      if (/^[\d.]/.test(token.text)) return literal(token);
      if (names.has(token.text)) return names.get(token.text);
      throw new InputError(
        `There is no ${token.text} here. Use numbers, and ${[...names.keys()].join(", ")}.`, token.at);
    }

    function operation(level) {
      if (level === LEVELS.length) return operand();
      let left = operation(level + 1);
      for (let token; (token = accept(...LEVELS[level])); )
        left = binary(token, left, operation(level + 1));
      return left;
    }

    function conditional() {
      const test = operation(0);
      if (!accept("?")) return test;
      const yes = conditional();
      return accept(":") ? choice(test, yes, conditional()) : fail("a colon");
    }

    function subscript() {
      const inner = conditional();
      return accept("]") ? inner : fail("an operator or a ]");
    }

    function access() {
      next += 2;  // The array's name, and its bracket.
      const outer = subscript();
      return accept("[") ? element(outer, tokens[next], subscript(), row) : outer;
    }

    const isAccess = row !== undefined && /^\s*[a-z_]\w*\s*\[/i.test(text);
    const whole = isAccess ? access() : conditional();
    return accept("") ? whole.value : fail(isAccess ? "the end" : "an operator");
  };
})();
