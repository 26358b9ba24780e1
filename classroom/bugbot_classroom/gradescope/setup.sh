#!/usr/bin/env bash
# Gradescope runs this once, to build the image. bugbot itself is in lib/, beside this file.
set -euo pipefail
here=${AUTOGRADER:-/autograder}/source

install() {
    python3 -m venv "$here/venv" && "$here/venv/bin/pip" install -q -r "$here/requirements.txt"
}

if ! install; then
    # A bare image has no venv, and a newer Python has to compile PyBullet.
    apt-get update
    apt-get install -y python3 python3-venv python3-dev build-essential libseccomp2
    install
fi
