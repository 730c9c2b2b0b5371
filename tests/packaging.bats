#!/usr/bin/env bats
# make install, uninstall, dist and deb, and the completion that they bring.
load helpers
load make_helpers

# usage: offers WORD... The last word is the one being typed.
offers() {
    # shellcheck disable=SC2034
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _fabveil "$1" "${*: -1}" "${*: -2:1}"
    echo "${COMPREPLY[*]}"
}

@test "install: what is installed runs on its own, and uninstall takes back just that" {
    prefix="$PWD/a stage/opt/fv"
    mkdir -p "$prefix/bin" && touch "$prefix/bin/theirs"
    project_make install DESTDIR="$PWD/a stage" PREFIX=/opt/fv
    [[ -f $prefix/share/man/man1/morph.1 && -f $prefix/share/man/man5/fabveil-stream.5 ]]
    ln -s "$prefix/share/fabveil/examples" .
    PATH=/usr/bin:/bin "$prefix/bin/fabveil-report" --lef examples/library/demo.lef --split 5 --goal 100 \
        examples/designs/crc.def.gz -o report | grep '^Split at metal5, crc'
    project_make uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/fv
    [[ $(find "$prefix" ! -type d -o -name fabveil) == "$prefix/bin/theirs" ]]
}

@test "completion: options, their choices, and else file names" {
    "$ROOT/common/cli/completion" "$(command -v netmatch)" "$(command -v evaldie)" >completion
    # shellcheck source=/dev/null
    source completion
    [[ $(offers netmatch --m) == --method && $(offers netmatch --quiet --v) == --version ]]
    [[ $(offers netmatch --method n) == nearest && $(offers netmatch --method = f) == flow ]]
    [[ $(offers evaldie -o '') == '' && $(complete -p evaldie) == *'-o default'* ]]
}

@test "deb: the package has its programs and names its libraries" {
    package=$(project_make deb PACKAGE_FOLDER="$PWD" | tail -n 1)
    [[ $(dpkg-deb -f "$package" Depends Conflicts) == *libarchive*libdnnl*xmorph ]]
    dpkg-deb -x "$package" .
    [[ $(usr/bin/morph --version) == *" $(dpkg-deb -f "$package" Version)" ]]
    [[ -f usr/share/man/man1/morph.1.gz && -f usr/share/bash-completion/completions/morph ]]
}

@test "dist: the tarball holds the last commit under one folder" {
    [[ -e $ROOT/.git ]] || skip "this is no git checkout"
    project_make dist PACKAGE_FOLDER="$PWD"
    tar tzf fabveil-*.tar.gz | grep -v '/$' | cut -d/ -f2- | diff - <(git -C "$ROOT" ls-tree -r --name-only HEAD)
}

@test "deps: the demo goes without the tests' packages" {
    installs() { project_make -n deps "$@" MAKE=: | grep 'apt-get'; }
    [[ $(installs demo) == *libdnnl-dev* && $(installs demo) != *klayout* ]]
    [[ $(installs test) == *libdnnl-dev*klayout* && $(installs) == *klayout* ]]
}
