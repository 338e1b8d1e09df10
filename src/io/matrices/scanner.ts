/** Walks through lines of numbers separated by blanks, making no string for a line and few for numbers. */
import { InputError } from "../../base/errors.js";
import { formatValue } from "../../base/format.js";

/** An enum is inlined by the bundler; constants would be loaded for each character. */
enum Code {
  Tab = 0x09,
  Feed = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Percent = 0x25,
  Plus = 0x2b,
  Minus = 0x2d,
  Point = 0x2e,
  Zero = 0x30,
  Nine = 0x39,
  D = 0x64,
  E = 0x65,
  NoBreakSpace = 0xa0,
}
const LOWER_CASE_BIT = 0x20;

/** The powers of ten that f64 holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

function isBlank(code: number): boolean {
  return code === Code.Space || code === Code.Tab || code === Code.NoBreakSpace;
}

function isBreak(code: number): boolean {
  return code === Code.Feed || code === Code.Return;
}

export class Scanner {
  line = 1;
  /** What a line should hold, for messages. */
  expected = "";
  private at = 0;
  private lineStart = 0;

  constructor(
    private readonly text: string,
    private readonly source: string,
  ) {}

  get charactersLeft(): number {
    return this.text.length - this.at;
  }

  refuse(reason: string, line = this.line): InputError {
    return new InputError(`${this.source}, line ${line}`, reason);
  }

  /** Moves past blank lines. At the end of the text it returns false, and `line` stays the last filled one. */
  nextLine(): boolean {
    let { at, line } = this;
    for (let code = this.codeAt(at); isBlank(code) || isBreak(code); code = this.codeAt(++at)) {
      if (code === Code.Feed || (code === Code.Return && this.codeAt(at + 1) !== Code.Feed)) line++;
    }
    if (at === this.text.length) return false;
    this.at = this.lineStart = at;
    this.line = line;
    return true;
  }

  /** Moves past comments too. */
  nextData(): boolean {
    while (this.nextLine()) {
      if (this.codeAt(this.at) !== Code.Percent) return true;
      this.wholeLine();
    }
    return false;
  }

  wholeLine(): string {
    while (this.at < this.text.length && !isBreak(this.codeAt(this.at))) this.at++;
    return this.text.slice(this.lineStart, this.at).trimEnd();
  }

  /** Refuses anything but a comment in the rest of the line. */
  endLine(): void {
    const code = this.skipBlanks();
    if (code === Code.Percent) this.wholeLine();
    else if (code >= 0 && !isBreak(code)) throw this.unexpectedLine();
  }

  unexpectedLine(): InputError {
    return this.refuse(`expected ${this.expected}, got ${formatValue(this.wholeLine())}`);
  }

  /** The next number of the line, rounded correctly. Fortran's D may stand for E. */
  number(): number {
    let code = this.skipBlanks();
    const start = this.at;
    const sign = code === Code.Minus ? -1 : 1;
    let at = start;
    if (code === Code.Minus || code === Code.Plus) code = this.codeAt(++at);
    const first = at;
    let point = -1;
    let digits = 0;
    for (; ; code = this.codeAt(++at)) {
      if (code >= Code.Zero && code <= Code.Nine) digits = 10 * digits + (code - Code.Zero);
      else if (code === Code.Point && point < 0) point = at;
      else break;
    }
    if (at - first === Number(point >= 0)) throw this.notNumber();
    let power = point < 0 ? 0 : point + 1 - at;
    const mark = code | LOWER_CASE_BIT;
    if (mark === Code.E || mark === Code.D) {
      code = this.codeAt(++at);
      const direction = code === Code.Minus ? -1 : 1;
      if (code === Code.Minus || code === Code.Plus) code = this.codeAt(++at);
      if (code < Code.Zero || code > Code.Nine) throw this.notNumber();
      let exponent = 0;
      for (; code >= Code.Zero && code <= Code.Nine; code = this.codeAt(++at))
        exponent = 10 * exponent + (code - Code.Zero);
      power += direction * exponent;
    }
    if (code >= 0 && !isBlank(code) && !isBreak(code)) throw this.notNumber();
    let value: number;
    if (digits <= Number.MAX_SAFE_INTEGER && Math.abs(power) < POWERS.length) {
      // Both operands are exact, so the result is rounded once.
      value = sign * (power < 0 ? digits / POWERS[-power] : digits * POWERS[power]);
    } else {
      const word = this.text.slice(start, at);
      value = Number(mark === Code.D ? word.replace(/d/i, "e") : word);
      if (!Number.isFinite(value)) throw this.refuse(`${formatValue(word)} is not a finite number`);
    }
    this.at = at;
    return value;
  }

  /** −1 past the end. */
  private codeAt(at: number): number {
    return at < this.text.length ? this.text.charCodeAt(at) : -1;
  }

  private skipBlanks(): number {
    let code = this.codeAt(this.at);
    while (isBlank(code)) code = this.codeAt(++this.at);
    return code;
  }

  private notNumber(): InputError {
    const [word] = this.text.slice(this.at, this.at + 100).split(/[ \t\r\n]/);
    if (word === "") return this.unexpectedLine();
    if (/^[+-]?(nan|inf)/i.test(word)) return this.refuse(`${formatValue(word)} is not a finite number`);
    const fix = word.includes(",") ? "; Matrix Market has decimal points, and spaces between numbers" : "";
    return this.refuse(`${formatValue(word)} is not a number${fix}`);
  }
}
