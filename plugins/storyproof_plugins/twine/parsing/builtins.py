"""The functions of JavaScript, SugarCube and Snowman that the import understands."""

import math

from storyproof_plugins.twine.expressions import HERE, PREVIOUS, TURNS, UNKNOWN, Expr, Lit, Op, Var, op

FRACTION = Op("fraction")
_SAME = {f"Math.{name}": name for name in ("min", "max", "abs", "floor", "ceil", "round")}
_SAME |= {".toUpperCase": "upper", ".toLowerCase": "lower", ".toUpperFirst": "upperfirst", "String": "text"}
_SAME |= {".includes": "contains", ".contains": "contains", "_.contains": "contains"}
_SAME |= {"Engine.play": "goto", "story.show": "goto", "story.render": "include", "print": "print"}
_SAME |= {".push": "push", ".pushUnique": "unique", ".delete": "delete", ".deleteAll": "delete"}
_CONSTANTS = {"passage": HERE, "previous": PREVIOUS, "turns": TURNS, "Math.random": FRACTION}
_PER_MILLE = 1000


def called(name: str, arguments: list[Expr]) -> Expr:
    """A method's name starts with a dot, and its first argument is its owner."""
    match name, arguments:
        case _, [] if name in _CONSTANTS:
            return _CONSTANTS[name]
        case "Math.floor" | "Math.trunc" | "Math.ceil", [Op("*", (first, Lit(int(count))))] if (
            first == FRACTION
        ):
            low = int(name == "Math.ceil")
            return op("range", Lit(low), Lit(low + count - 1))
        case "Math.floor", [Op("+", (Op("*", (Op("fraction"), _)) as scaled, Lit(int()) as more))]:
            return op("+", called(name, [scaled]), more)
        case ".includes", [Op("trail"), passage]:
            return op(">", op("visits", passage), Lit(0))
        case ".includesAll" | ".includesAny", [owner, _, *_]:
            things = (part for expr in arguments[1:] for part in _members(expr))
            return op(
                "and" if name.endswith("All") else "or", *(op("contains", owner, thing) for thing in things)
            )
        case _, [_, *_] if name in _SAME:
            return op(_SAME[name], *arguments)
        case "Math.clamp" | ".clamp", [value, low, high]:
            return op("min", op("max", value, low), high)
        case "random" | "_.random", [high]:
            return op("range", Lit(0), high)
        case "random" | "_.random", [low, high]:
            return op("range", low, high)
        case "either" | "_.sample" | ".random", [_, *_]:
            flat = [part for expr in arguments for part in _members(expr)]
            return (
                op("pick", *flat)
                if (flat and not isinstance(arguments[0], Var)) or len(flat) > 1
                else UNKNOWN
            )
        case "tags", [passage]:
            return op("tags", passage)
        case "visited", []:
            return op("visits", HERE)
        case "visited", [passage]:
            return op("visits", passage)
        case "hasVisited" | "visited", [_, *_]:
            passages = [part for expr in arguments for part in _members(expr)]
            return op("and", *(op(">", op("visits", passage), Lit(0)) for passage in passages))
    return UNKNOWN


def _members(value: Expr) -> tuple[Expr, ...]:
    return value.args if isinstance(value, Op) and value.name == "list" else (value,)


def with_chance(sign: str, bound: Expr) -> Expr:
    """Recognises a test such as `Math.random() < 0.3`, to the nearest thousandth."""
    if not (isinstance(bound, Lit) and isinstance(bound.value, int | float)) or sign in ("==", "!="):
        return UNKNOWN
    share = round(bound.value * _PER_MILLE)
    common = math.gcd(share, _PER_MILLE)
    roll = op("range", Lit(1), Lit(_PER_MILLE // common))
    return op("<=" if sign[0] == "<" else ">", roll, Lit(share // common))
