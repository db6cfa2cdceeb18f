
# Cargo's completion has no hook for subcommands, so this stands in front of it.
if ! declare -F _cargo >/dev/null && declare -F _completion_loader >/dev/null; then
    _completion_loader cargo
fi
_cargo_or_vendored() {
    if [[ ${COMP_WORDS[1]} == vendored && $COMP_CWORD -gt 1 ]]; then
        _cargo_vendored "$@"
    elif declare -F _cargo >/dev/null; then
        _cargo "$@"
    fi
}
complete -F _cargo_or_vendored -o bashdefault -o default cargo
