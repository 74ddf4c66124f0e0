-- Format 2. `src/backend/upgrade` fills in what SQL cannot work out.

-- The files of each run that loaded, which the next run's are compared with. A query counts as one file.
-- `name_shape` is the name without its digits, and `headers` a JSON list. `layout` is empty for the feed's own columns.
CREATE TABLE keybridge.run_files (
    run bigint NOT NULL,
    position bigint NOT NULL,
    feed text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    name_shape text COLLATE "C" NOT NULL,
    content_hash text COLLATE "C" NOT NULL,
    modified text COLLATE "C" NOT NULL,
    is_delivery bigint NOT NULL,
    rows_hash text COLLATE "C" NOT NULL,
    row_count bigint NOT NULL,
    ends_its_last_line text COLLATE "C" NOT NULL,
    headers text COLLATE "C" NOT NULL,
    undone bigint NOT NULL,
    layout text COLLATE "C" NOT NULL,
    PRIMARY KEY (run, position)
);
CREATE INDEX run_files_by_feed ON keybridge.run_files (feed, run);
CREATE INDEX run_files_delivered ON keybridge.run_files (feed, run) WHERE is_delivery = 1;
CREATE INDEX run_files_by_name ON keybridge.run_files (name, feed, run);
CREATE INDEX run_files_by_shape ON keybridge.run_files (name_shape, feed, run);
CREATE INDEX run_files_by_content ON keybridge.run_files (content_hash);
CREATE INDEX run_files_by_rows ON keybridge.run_files (rows_hash);
CREATE INDEX run_files_by_layout ON keybridge.run_files (feed, layout, run);

-- Each way in which a feed's routing column has spelt a value that picks a country. An address is a feed and that value.
CREATE TABLE keybridge.routing_values (
    address text COLLATE "C" NOT NULL,
    spelling text COLLATE "C" NOT NULL,
    PRIMARY KEY (address, spelling)
);

-- The new ID that each partner's code stands for. `identity` is the domain, the partner and the code in natural order,
-- and `id_address` the domain and the ID.
CREATE TABLE keybridge.codes (
    domain text COLLATE "C" NOT NULL,
    partner text COLLATE "C" NOT NULL,
    code text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    note text COLLATE "C" NOT NULL,
    identity text COLLATE "C" NOT NULL,
    id_address text COLLATE "C" NOT NULL,
    PRIMARY KEY (identity)
);
CREATE INDEX codes_by_id ON keybridge.codes (id_address);

-- The larger range that a range is a part of, and the document types that it is for.
ALTER TABLE keybridge.ranges ADD COLUMN "within" text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE keybridge.ranges ADD COLUMN type text COLLATE "C" NOT NULL DEFAULT '';

-- `line_hash` is set where the key could not be read. A line that was discarded once stops no deletes when it returns.
ALTER TABLE keybridge.rejects ADD COLUMN line_hash text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE keybridge.rejects ADD COLUMN discarded bigint NOT NULL DEFAULT 0;
CREATE INDEX rejects_discarded ON keybridge.rejects (feed) WHERE discarded = 1;

-- The text of a line that was rejected as a whole. It may hold columns that were never declared, so readers have no
-- rights here.
CREATE TABLE keybridge.reject_lines (
    run bigint NOT NULL,
    position bigint NOT NULL,
    whole_line text COLLATE "C" NOT NULL,
    PRIMARY KEY (run, position)
);
INSERT INTO keybridge.reject_lines SELECT run, position, raw FROM keybridge.rejects WHERE cause = 'invalid' AND column_name = '';
UPDATE keybridge.rejects SET raw = '' WHERE cause = 'invalid' AND column_name = '';

-- The run that cleared a reject, so that taking the run back opens it again.
ALTER TABLE keybridge.rejects ADD COLUMN closed_by bigint NOT NULL DEFAULT 0;

-- Which stored rows each run spoke for, as JSON. A run without a row here cannot be taken back.
CREATE TABLE keybridge.run_coverage (
    run bigint NOT NULL PRIMARY KEY,
    coverage text COLLATE "C" NOT NULL
);

-- Each slice that a run has loaded, with its file's time of change. An address is a feed and a slice.
CREATE TABLE keybridge.slices (
    address text COLLATE "C" NOT NULL,
    run bigint NOT NULL,
    file text COLLATE "C" NOT NULL,
    modified text COLLATE "C" NOT NULL,
    PRIMARY KEY (address, run)
);
CREATE INDEX slices_by_run ON keybridge.slices (run);

-- The last run of each feed whose versions `purge` has dropped.
CREATE TABLE keybridge.purges (
    feed text COLLATE "C" NOT NULL PRIMARY KEY,
    up_to_run bigint NOT NULL
);

-- The columns that `erase` has blanked, as a JSON list, so that loads and imports keep them blank. `country` is set for a
-- legacy row. `record` is a key, or for a row without one the hash of what is left of it.
CREATE TABLE keybridge.erasures (
    feed text COLLATE "C" NOT NULL,
    country text COLLATE "C" NOT NULL,
    record text COLLATE "C" NOT NULL,
    columns text COLLATE "C" NOT NULL,
    PRIMARY KEY (feed, country, record)
);

-- The matches that stewards have rejected. An empty `new_id` says that the old ID has no successor at all.
CREATE TABLE keybridge.refusals (
    domain text COLLATE "C" NOT NULL,
    country text COLLATE "C" NOT NULL,
    year text COLLATE "C" NOT NULL,
    old_id text COLLATE "C" NOT NULL,
    new_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (domain, country, year, old_id, new_id)
);

-- The cells that stewards have corrected. An address is a feed and a source key, and `run` wrote the version that was
-- mended. Where `is_withheld`, the line was rejected: `sent` is its text, and the journal has the cell empty.
CREATE TABLE keybridge.mends (
    feed text COLLATE "C" NOT NULL,
    source_key text COLLATE "C" NOT NULL,
    column_name text COLLATE "C" NOT NULL,
    sent text COLLATE "C" NOT NULL,
    mended text COLLATE "C" NOT NULL,
    run bigint NOT NULL,
    is_withheld bigint NOT NULL,
    address text COLLATE "C" NOT NULL,
    PRIMARY KEY (address, column_name, run)
);

-- The runs that sent a withheld cell empty, which ends its mend and which the journal cannot show.
CREATE TABLE keybridge.emptied_cells (
    address text COLLATE "C" NOT NULL,
    column_name text COLLATE "C" NOT NULL,
    run bigint NOT NULL,
    PRIMARY KEY (address, column_name, run)
);

-- The declared values of a rejected line that can be mended, as JSON.
ALTER TABLE keybridge.rejects ADD COLUMN cells text COLLATE "C" NOT NULL DEFAULT '';

-- The address is that of a group in `held_totals`.
CREATE TABLE keybridge.held_notes (
    address text COLLATE "C" NOT NULL PRIMARY KEY,
    value text COLLATE "C" NOT NULL,
    note text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    author text COLLATE "C" NOT NULL,
    at text COLLATE "C" NOT NULL
);

-- What each commit may have changed in the views, as JSON, or empty for nothing. `token` is random, so that a publish
-- tells this history from that of a restored backup. Rows go after 35 days.
CREATE TABLE keybridge.commits (
    revision bigint NOT NULL PRIMARY KEY,
    token text COLLATE "C" NOT NULL,
    at text COLLATE "C" NOT NULL,
    touched text COLLATE "C" NOT NULL
);
-- It is written while all other commits wait, so it is not compressed.
ALTER TABLE keybridge.commits ALTER COLUMN touched SET STORAGE EXTERNAL;

-- A feed's live rows once more, packed, each with the hash of the line that brought it. Loads make it again if it is gone.
CREATE TABLE keybridge.known_lines (
    feed text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    position bigint NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (feed, kind, position)
);
-- Hashes do not compress.
ALTER TABLE keybridge.known_lines ALTER COLUMN bytes SET STORAGE EXTERNAL;
