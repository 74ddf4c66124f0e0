-- Format 2. `src/backend/upgrade` fills in what SQL cannot work out.

-- The files of each run that loaded, which the next run's are compared with. A query counts as one file.
-- `name_shape` is the name without its digits, and `headers` a JSON list. `layout` is empty for the feed's own columns.
CREATE TABLE keybridge_run_files (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    feed TEXT NOT NULL,
    name TEXT NOT NULL,
    name_shape TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    modified TEXT NOT NULL,
    is_delivery INTEGER NOT NULL,
    rows_hash TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    ends_its_last_line TEXT NOT NULL,
    headers TEXT NOT NULL,
    undone INTEGER NOT NULL,
    layout TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
CREATE INDEX keybridge_run_files_by_feed ON keybridge_run_files (feed, run);
CREATE INDEX keybridge_run_files_delivered ON keybridge_run_files (feed, run) WHERE is_delivery = 1;
CREATE INDEX keybridge_run_files_by_name ON keybridge_run_files (name, feed, run);
CREATE INDEX keybridge_run_files_by_shape ON keybridge_run_files (name_shape, feed, run);
CREATE INDEX keybridge_run_files_by_content ON keybridge_run_files (content_hash);
CREATE INDEX keybridge_run_files_by_rows ON keybridge_run_files (rows_hash);
CREATE INDEX keybridge_run_files_by_layout ON keybridge_run_files (feed, layout, run);

-- Each way in which a feed's routing column has spelt a value that picks a country. An address is a feed and that value.
CREATE TABLE keybridge_routing_values (
    address TEXT NOT NULL,
    spelling TEXT NOT NULL,
    PRIMARY KEY (address, spelling)
) WITHOUT ROWID;

-- The new ID that each partner's code stands for. `identity` is the domain, the partner and the code in natural order,
-- and `id_address` the domain and the ID.
CREATE TABLE keybridge_codes (
    domain TEXT NOT NULL,
    partner TEXT NOT NULL,
    code TEXT NOT NULL,
    id TEXT NOT NULL,
    note TEXT NOT NULL,
    identity TEXT NOT NULL,
    id_address TEXT NOT NULL,
    PRIMARY KEY (identity)
) WITHOUT ROWID;
CREATE INDEX keybridge_codes_by_id ON keybridge_codes (id_address);

-- The larger range that a range is a part of, and the document types that it is for.
ALTER TABLE keybridge_ranges ADD COLUMN "within" TEXT NOT NULL DEFAULT '';
ALTER TABLE keybridge_ranges ADD COLUMN type TEXT NOT NULL DEFAULT '';

-- `line_hash` is set where the key could not be read. A line that was discarded once stops no deletes when it returns.
ALTER TABLE keybridge_rejects ADD COLUMN line_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE keybridge_rejects ADD COLUMN discarded INTEGER NOT NULL DEFAULT 0;
CREATE INDEX keybridge_rejects_discarded ON keybridge_rejects (feed) WHERE discarded = 1;

-- The text of a line that was rejected as a whole. It may hold columns that were never declared, so readers have no
-- rights here.
CREATE TABLE keybridge_reject_lines (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    whole_line TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
INSERT INTO keybridge_reject_lines SELECT run, position, raw FROM keybridge_rejects WHERE cause = 'invalid' AND column_name = '';
UPDATE keybridge_rejects SET raw = '' WHERE cause = 'invalid' AND column_name = '';

-- The run that cleared a reject, so that taking the run back opens it again.
ALTER TABLE keybridge_rejects ADD COLUMN closed_by INTEGER NOT NULL DEFAULT 0;

-- Which stored rows each run spoke for, as JSON. A run without a row here cannot be taken back.
CREATE TABLE keybridge_run_coverage (
    run INTEGER NOT NULL PRIMARY KEY,
    coverage TEXT NOT NULL
) WITHOUT ROWID;

-- Each slice that a run has loaded, with its file's time of change. An address is a feed and a slice.
CREATE TABLE keybridge_slices (
    address TEXT NOT NULL,
    run INTEGER NOT NULL,
    file TEXT NOT NULL,
    modified TEXT NOT NULL,
    PRIMARY KEY (address, run)
) WITHOUT ROWID;
CREATE INDEX keybridge_slices_by_run ON keybridge_slices (run);

-- The last run of each feed whose versions `purge` has dropped.
CREATE TABLE keybridge_purges (
    feed TEXT NOT NULL PRIMARY KEY,
    up_to_run INTEGER NOT NULL
) WITHOUT ROWID;

-- The columns that `erase` has blanked, as a JSON list, so that loads and imports keep them blank. `country` is set for a
-- legacy row. `record` is a key, or for a row without one the hash of what is left of it.
CREATE TABLE keybridge_erasures (
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    record TEXT NOT NULL,
    columns TEXT NOT NULL,
    PRIMARY KEY (feed, country, record)
) WITHOUT ROWID;

-- The matches that stewards have rejected. An empty `new_id` says that the old ID has no successor at all.
CREATE TABLE keybridge_refusals (
    domain TEXT NOT NULL,
    country TEXT NOT NULL,
    year TEXT NOT NULL,
    old_id TEXT NOT NULL,
    new_id TEXT NOT NULL,
    PRIMARY KEY (domain, country, year, old_id, new_id)
) WITHOUT ROWID;

-- The cells that stewards have corrected. An address is a feed and a source key, and `run` wrote the version that was
-- mended. Where `is_withheld`, the line was rejected: `sent` is its text, and the journal has the cell empty.
CREATE TABLE keybridge_mends (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    column_name TEXT NOT NULL,
    sent TEXT NOT NULL,
    mended TEXT NOT NULL,
    run INTEGER NOT NULL,
    is_withheld INTEGER NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (address, column_name, run)
) WITHOUT ROWID;

-- The runs that sent a withheld cell empty, which ends its mend and which the journal cannot show.
CREATE TABLE keybridge_emptied_cells (
    address TEXT NOT NULL,
    column_name TEXT NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (address, column_name, run)
) WITHOUT ROWID;

-- The declared values of a rejected line that can be mended, as JSON.
ALTER TABLE keybridge_rejects ADD COLUMN cells TEXT NOT NULL DEFAULT '';

-- The address is that of a group in `held_totals`.
CREATE TABLE keybridge_held_notes (
    address TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL,
    note TEXT NOT NULL,
    owner TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
) WITHOUT ROWID;

-- What each commit may have changed in the views, as JSON, or empty for nothing. `token` is random, so that a publish
-- tells this history from that of a restored backup. Rows go after 35 days.
CREATE TABLE keybridge_commits (
    revision INTEGER NOT NULL PRIMARY KEY,
    token TEXT NOT NULL,
    at TEXT NOT NULL,
    touched TEXT NOT NULL
);

-- A feed's live rows once more, packed, each with the hash of the line that brought it. Loads make it again if it is gone.
CREATE TABLE keybridge_known_lines (
    feed TEXT NOT NULL,
    kind TEXT NOT NULL,
    position INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (feed, kind, position)
);
