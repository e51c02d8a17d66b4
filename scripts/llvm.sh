# Which of Debian's versions of LLVM to use. Part of common.sh; not a command.
# shellcheck shell=bash

# llvm_packages VERSION: what a build needs.
llvm_packages() {
  echo "llvm-$1-dev libclang-$1-dev libclang-cpp$1-dev libclang-common-$1-dev"
}

# Reads text that names packages llvm-N-dev, and prints each N from 16 on, oldest first.
usable_versions() {
  sed -nE 's/.*\bllvm-([0-9]+)-dev\b.*/\1/p' | awk '$1 >= 16' | sort -nu
}

# The distribution's default version, or else the oldest that will do.
packaged_llvm() {
  { apt-cache depends llvm-dev 2> /dev/null | usable_versions; apt-cache pkgnames llvm- | usable_versions; } | sed -n 1p
}

# Prints the newest version that is installed whole, or else the one to install. On another system it prints nothing.
llvm_version() {
  is_debian || return 0
  local version package
  for version in $(dpkg-query -W 'llvm-*-dev' 2> /dev/null | usable_versions | tac); do
    for package in $(llvm_packages "$version"); do
      is_installed "$package" || continue 2
    done
    echo "$version"
    return
  done
  update_package_lists
  version=$(packaged_llvm)
  [[ -n $version ]] || die "apt has no LLVM 16 or later; docs/install.md says how to use another"
  echo "$version"
}

# cmake_setting NAME FOLDER [CMAKE_ARGUMENT...]: the value that the arguments give, or else the build in FOLDER.
# NAME is a regular expression.
cmake_setting() {
  { cat "$2/CMakeCache.txt" 2> /dev/null || true; printf '%s\n' "${@:3}"; } |
    sed -nE "s/^(-D)?$1(:[A-Z]+)?=//p" | tail -n 1
}

# set_up_llvm FOLDER [CMAKE_ARGUMENT...]: installs Clang and LLVM, unless the user names an installation.
set_up_llvm() {
  local name version packages
  if [[ -n ${LLVM_ROOT-} ]]; then return; fi
  version=$(cmake_setting CLVERDICT_LLVM_VERSION "$@")
  for name in LLVM_ROOT LLVM_DIR "LLVM_CONFIG_${version:-[0-9]+}"; do
    if [[ -n $(cmake_setting "$name" "$@") ]]; then return; fi
  done
  [[ -n $version ]] || version=$(llvm_version)
  read -ra packages <<< "$(llvm_packages "${version:-N}")"
  install_packages "${packages[@]}"
}

# Installs lit and FileCheck, and sets `lit` to the command.
set_up_lit() {
  local version path
  version=$(llvm_version)
  install_packages "llvm-${version:-N}-tools"
  lit=(lit)
  for path in "/usr/lib/llvm-$version"/{build/utils/lit/lit.py,bin/lit}; do
    # shellcheck disable=SC2034  # for the caller
    if [[ -f $path ]]; then lit=(python3 "$path"); fi
  done
}
