name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      start-history:
        description: Start the branch nightly-history, if there is none
        type: boolean

permissions:
  contents: read

# One run at a time, so that each one starts from the history of the last.
concurrency: nightly

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    outputs:
      reported: ${{ steps.pages.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v7
      # A new history begins with any records that are still in the Actions cache.
      - if: inputs.start-history
        uses: actions/cache/restore@v6
        with:
          path: reports/history
          key: history-${{ github.run_id }}
          restore-keys: history-
      - run: .ci/history restore reports/history ${{ inputs.start-history && 'start' || '' }}
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install '.[libraries]'
      - run: lpsbm verify --profile nightly --history reports/history

      # A red run is the one that most needs to be kept and read.
      - if: always() && hashFiles('reports/latest/summary.md') != ''
        run: cat reports/latest/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always() && hashFiles('reports/latest/index.html') != ''
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: |
            reports/latest
            reports/history/*.json
      - if: always() && hashFiles('reports/latest/index.html') != ''
        id: pages
        uses: actions/upload-pages-artifact@v5
        with:
          path: reports/latest

  # A job of its own, so that the libraries under test never run with the right to push.
  remember:
    needs: verify
    if: always() && needs.verify.outputs.reported == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: report
          path: reports
      - run: .ci/history save reports/history

  publish:
    needs: verify
    if: always() && needs.verify.outputs.reported == 'true'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
