name: teachreplay
on: [push, pull_request]
jobs:
  suites:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Set the repository variable TEACHREPLAY_GIT to the git URL that you installed teachreplay from.
      - run: cargo install --locked --git "$SOURCE" teachreplay
        env:
          SOURCE: ${{ vars.TEACHREPLAY_GIT }}
      - run: teachreplay run --junit junit.xml --html report.html --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: teachreplay
          path: |
            junit.xml
            report.html
