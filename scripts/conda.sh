# What comes from conda-forge. Part of common.sh; not a command.
# shellcheck shell=bash

# Outside the checkout, so that what is installed works without it.
data_home=${XDG_DATA_HOME:-${HOME:-~}/.local/share}/clverdict
arrow_prefix=${CLVERDICT_ARROW:-$data_home/arrow}

# The variables serve shells in which these are functions.
conda_client() {
  command -v micromamba || command -v mamba || command -v conda || command -v "${MAMBA_EXE:-${CONDA_EXE:-conda}}"
}

# conda_create PREFIX PACKAGE...: a new environment, in place of whatever an earlier attempt left.
conda_create() {
  local prefix=$1 client
  shift
  if ! client=$(conda_client); then
    echo "$* comes from conda-forge: install micromamba or conda first" >&2
    return 1
  fi
  rm -rf "$prefix"
  timeout --foreground 1800 "$client" create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge "$@" >&2
}

has_arrow() {
  [[ -f $arrow_prefix/include/parquet/file_reader.h && ! -e $arrow_prefix.unfinished ]]
}

# Never fails: clverdict builds without Arrow too.
set_up_arrow() {
  if [[ $arrow_prefix == none ]] || has_arrow; then return; fi
  # A folder that the user names may hold anything, so only what we began is replaced.
  if [[ -n $(ls -A "$arrow_prefix" 2> /dev/null) && ! -e $arrow_prefix.unfinished ]]; then
    echo "$arrow_prefix is not empty, and has no Apache Arrow" >&2
  elif mkdir -p "$(dirname "$arrow_prefix")"; then
    (
      flock 9
      if has_arrow; then exit; fi
      if conda_client > /dev/null; then echo "Installing Apache Arrow in $arrow_prefix" >&2; fi
      touch "$arrow_prefix.unfinished"
      conda_create "$arrow_prefix" libparquet=25 && rm "$arrow_prefix.unfinished"
    ) 9> "$arrow_prefix.lock" || true
  fi
  has_arrow || echo "${0##*/}: going on without Apache Arrow, which only Arrow and Parquet files need" >&2
}
