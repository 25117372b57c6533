# What users get, a clone or an archive of the committed sources, works away from this checkout
# and without root.

load helpers

setup() {
  [[ -e $ROOT/.git ]] || skip 'needs a git checkout'
  # Not BATS_TEST_TMPDIR, which another user cannot enter.
  ELSEWHERE=$(mktemp -d)
  cd "$ELSEWHERE" || return
  unset OMPI_MCA_orte_tmpdir_base # helpers.bash points Open MPI at such a folder too
}

teardown() {
  if [[ ${ELSEWHERE-} ]]; then rm -rf "$ELSEWHERE"; fi
}

# Runs `make setup run` in a folder, as nobody if the tests run as root. A test installs nothing,
# so commands that do nothing take the place of the package managers.
setup_and_run() {
  local as_user=() name
  mkdir inert
  for name in sudo apt-get; do ln -s /bin/false "inert/$name"; done
  ln -s /bin/true inert/micromamba
  if ((EUID == 0)); then
    chown -R nobody .
    as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
    for name in $(type -P nvcc mpicxx); do
      "${as_user[@]}" test -x "$name" || skip "only root can reach $name"
    done
  fi
  run "${as_user[@]}" env HOME="$ELSEWHERE" TMPDIR="$ELSEWHERE" PATH="$ELSEWHERE/inert:$PATH" \
    make -C "$1" setup run SAMPLES=01_three_step </dev/null
  assert_status 0
  grep -qE "^01_three_step +$GOOD$" <<<"$output" || flunk "no verdict of $GOOD"
}

@test "dist: a clone runs, and stays clean" {
  git clone --quiet "file://$ROOT" clone
  setup_and_run clone
  assert_equal "$(git -c safe.directory="$PWD/clone" -C clone status --porcelain)" ''
}

@test "dist: the archive holds the committed files, and runs" {
  git clone --quiet "file://$ROOT" clone
  touch clone/uncommitted
  make -C clone dist
  tar -xf clone/cdp-mpi-recipes.tar.gz
  assert_equal "$(find cdp-mpi-recipes ! -type d -printf '%P\n' | sort)" "$(git -C clone ls-files | sort)"
  rm -rf clone
  setup_and_run cdp-mpi-recipes
}
