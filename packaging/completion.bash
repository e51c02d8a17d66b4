# scripts/manual writes this from the options that runner/cli declares.
# shellcheck shell=bash

# Offers commands and options. Where it offers nothing, bash goes on to file names.
_clverdict() {
  local word=${COMP_WORDS[COMP_CWORD]} options='' with_value=''
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W 'devices run check explain report diff repro hunt sweep bench record --help --version' -- "$word")
    return
  fi
  case ${COMP_WORDS[1]} in
    devices)
      options='--device --icd --label --launcher --worker --no-sandbox'
      with_value='--device --icd --label --launcher --worker'
      ;;
    run)
      options='-o --out --overwrite --resume --shard --list --device --icd --label --launcher --worker --filter --quick --sample --seed --column -D -I --build-options --directives --via -j --jobs --timeout --baseline --skips --flakes --allow-improvements --strict --max-failures --replay --failed --no-cache --no-sandbox'
      with_value='-o --out --shard --device --icd --label --launcher --worker --filter --sample --seed --column -D -I --build-options --directives --via -j --jobs --timeout --baseline --skips --flakes --max-failures --replay'
      ;;
    check)
      options='--root --device --icd --label --launcher --worker --filter --quick --sample --seed --column -D -I --build-options --directives --via -j --jobs --timeout --baseline --skips --flakes --allow-improvements --strict --max-failures --replay --failed --no-cache --no-sandbox'
      with_value='--root --device --icd --label --launcher --worker --filter --sample --seed --column -D -I --build-options --directives --via -j --jobs --timeout --baseline --skips --flakes --max-failures --replay'
      ;;
    explain)
      options='--values --filter --quick --sample --seed --column -D -I --build-options --directives --no-sandbox'
      with_value='--values --filter --sample --seed --column -D -I --build-options --directives'
      ;;
    report)
      options='-o --out --overwrite --no-sandbox'
      with_value='-o --out'
      ;;
    diff)
      options='--all --no-sandbox'
      with_value=''
      ;;
    repro)
      options='-o --out --seconds --device --icd --launcher --worker --overwrite --no-sandbox'
      with_value='-o --out --seconds --device --icd --launcher --worker'
      ;;
    hunt)
      options='-o --out --overwrite --strict --seconds --kernels --first --seed --no-shrink --device --icd --label --launcher --worker --via -j --jobs --timeout --column -D -I --build-options --directives --no-sandbox'
      with_value='-o --out --seconds --kernels --first --seed --device --icd --label --launcher --worker --via -j --jobs --timeout --column -D -I --build-options --directives'
      ;;
    sweep)
      options='-o --out --overwrite --type --width --device --icd --label --launcher --worker --samples --seed -j --jobs --timeout --no-sandbox'
      with_value='-o --out --type --width --device --icd --label --launcher --worker --samples --seed -j --jobs --timeout'
      ;;
    bench)
      options='-o --out --overwrite --strict --tune --all --filter --chain --device --icd --label --launcher --worker --sample --seed --column -D -I --build-options --directives --timeout --baseline --no-cache --no-sandbox'
      with_value='-o --out --tune --filter --chain --device --icd --label --launcher --worker --sample --seed --column -D -I --build-options --directives --timeout --baseline'
      ;;
    record)
      options='-o --out --launches --max-size --keep --refuse-binaries --no-sandbox'
      with_value='-o --out --launches --max-size --keep'
      ;;
  esac
  if [[ $word == -* && " $with_value " != *" ${COMP_WORDS[COMP_CWORD - 1]} "* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$options --help" -- "$word")
  fi
}
complete -o default -F _clverdict clverdict
