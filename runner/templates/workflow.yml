# Set one of these repository variables:
#   TEACHREPLAY_PACKAGE  the address of a built package for Linux on x86-64: a .tar.gz, a .whl or an npm .tgz
#   TEACHREPLAY_GIT      the git URL of the source, which is built once for each of its commits
name: teachreplay
on: [push, pull_request]
permissions:
  contents: read
env:
  PACKAGE: ${{ vars.TEACHREPLAY_PACKAGE }}
  SOURCE: ${{ vars.TEACHREPLAY_GIT }}
jobs:
  suites:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7

      - name: Install the package
        if: env.PACKAGE != ''
        run: |
          case $PACKAGE in
            *.whl) pipx install "$PACKAGE" ;;
            *.tgz) npm install --global "$PACKAGE" ;;
            *) curl --fail --location --silent --show-error "$PACKAGE" | sudo tar -xz -C /usr/local/bin teachreplay ;;
          esac

      - name: Find the source's commit
        id: source
        if: env.PACKAGE == ''
        run: |
          commit=$(git ls-remote "${SOURCE:?set the variable TEACHREPLAY_PACKAGE or TEACHREPLAY_GIT}" HEAD)
          echo "commit=${commit%%[[:space:]]*}" >>"$GITHUB_OUTPUT"
      - uses: actions/cache/restore@v6
        id: built
        if: env.PACKAGE == ''
        with:
          path: ~/.cargo/bin/teachreplay
          key: teachreplay-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.commit }}
      - name: Build it
        if: env.PACKAGE == '' && steps.built.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$SOURCE" --rev "$COMMIT" teachreplay
        env:
          COMMIT: ${{ steps.source.outputs.commit }}
      # Saved here, so that a red run keeps its build too.
      - uses: actions/cache/save@v6
        if: env.PACKAGE == '' && steps.built.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/teachreplay
          key: ${{ steps.built.outputs.cache-primary-key }}

      # The runner comes with Chrome. Ubuntu's AppArmor rules keep its sandbox from starting.
      - name: Allow the browser's sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - run: teachreplay run --junit junit.xml --html report.html --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: teachreplay
          include-hidden-files: true
          path: |
            junit.xml
            report.html
            .teachreplay/runs
