# Sourced by the other scripts. `bootstrap studio|test` finds a Python and has it prepare .venv.
bootstrap() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" "$root/scripts/bootstrap.py" "$1"
            return
        fi
    done
    echo "Storyproof needs Python 3.11 or newer, and none was found." >&2
    return 2
}
