MAX_FILE_BYTES = 200 * 1000 * 1000
MAX_NODES = 200_000
MAX_DEPTH = 32
MAX_INT = 2**53
# Of an autoplay.
MOST_RUNS = 1_000_000
# Of a map, in tiles.
LONGEST_SIDE = 512

INT_LIMIT_TEXT = f"the limit of ±2^53 ({MAX_INT:,})"
DEPTH_LIMIT_TEXT = f"the limit of {MAX_DEPTH} levels"

# Of the story language: the parts of one expression with its named values written out, steps inside steps,
# calls inside calls, the sides of a die, dice in one roll, and the characters of a typed answer.
MAX_EXPRESSION_SIZE = 500
MAX_STEP_DEPTH = 12
MAX_CALL_DEPTH = 16
MAX_SIDES = 1000
MAX_DICE = 12
MAX_ANSWER_LENGTH = 100
