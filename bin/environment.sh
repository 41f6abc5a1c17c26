# Sourced by the scripts beside it, with $root set. Makes .venv on first use, and installs
# again only when setup.cfg has changed or the checkout has moved.

venv="$root/.venv"

is_installed() {
    [ -x "$venv/bin/python" ] && [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$wanted" ]
}

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 14))' 2>/dev/null
}

# 3.14 comes first because POT has no wheel for later versions, and building it needs a compiler.
find_python() {
    for candidate in ${PYTHON:-python3.14 python3 python}; do
        if is_new_enough "$candidate"; then
            python=$candidate
            return
        fi
    done
    echo "SafeLife needs Python 3.14 or newer. Install it, or set PYTHON to its path." >&2
    exit 1
}

# Usage: install_project [EXTRA]
install_project() {
    stamp="$venv/installed${1:+-$1}"
    wanted="$root $(cat "$root/setup.cfg")"
    is_installed && return
    echo "Installing SafeLife's dependencies into $venv (once; about a minute)..." >&2
    if ! { is_new_enough "$venv/bin/python" && "$venv/bin/python" -m pip --version >/dev/null 2>&1; }
    then
        find_python
        "$python" -m venv --clear "$venv" >&2
    fi
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --prefer-binary \
        --editable "$root${1:+[$1]}" >&2 </dev/null
    printf '%s' "$wanted" | tee "$venv/installed" >"$stamp"
}
