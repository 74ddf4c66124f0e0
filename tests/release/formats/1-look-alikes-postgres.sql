SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dwh;
CREATE SCHEMA dwh_de;
CREATE SCHEMA keybridge;
CREATE SCHEMA ods;
CREATE SCHEMA ref;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dwh_de.article_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id text,
    name text
);
CREATE TABLE dwh_de.article_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id text,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
);
CREATE TABLE keybridge.mappings (
    domain text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    year text NOT NULL COLLATE pg_catalog."C",
    new_id text NOT NULL COLLATE pg_catalog."C",
    old_id text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    new_address text NOT NULL COLLATE pg_catalog."C",
    old_address text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.stand_ins (
    address text NOT NULL COLLATE pg_catalog."C",
    feed text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    source_id text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL
);
CREATE VIEW dwh.article AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.id,
    t.name,
    (NULL::text COLLATE "default") AS id_source,
    (COALESCE(m0.new_id, ('DE:'::text || t.id)) COLLATE "default") AS id_global,
    (('DE:'::text || t.id) COLLATE "default") AS id_key,
    (0)::smallint AS _deleted_fg,
    (0)::smallint AS _inferred
   FROM (dwh_de.article_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = t.id) AND (m0.domain = 'article'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
  WHERE (NOT (EXISTS ( SELECT 1
           FROM dwh_de.article_loaded l
          WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t.id)))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.id,
    t.name,
    (t.id_source COLLATE "default") AS id_source,
    (t.id_source COLLATE "default") AS id_global,
    (('DE:'::text || t.id) COLLATE "default") AS id_key,
    t._deleted_fg,
    (0)::smallint AS _inferred
   FROM dwh_de.article_loaded t
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default") AS id,
    (NULL::text COLLATE "default") AS name,
    (NULLIF(t.source_id, ''::text) COLLATE "default") AS id_source,
    (COALESCE(NULLIF(t.source_id, ''::text), ('DE:'::text || (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default"))) COLLATE "default") AS id_global,
    (('DE:'::text || (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default")) COLLATE "default") AS id_key,
    (0)::smallint AS _deleted_fg,
    (
        CASE
            WHEN (t.source_id = ''::text) THEN 0
            ELSE 1
        END)::smallint AS _inferred
   FROM keybridge.stand_ins t
  WHERE ((t.feed = 'article'::text) AND (t.country = 'DE'::text) AND ((t.source_id <> ''::text) OR (NOT (EXISTS ( SELECT 1
           FROM dwh_de.article_legacy g
          WHERE (g.id = ('-1'::text COLLATE "default")))))));
CREATE TABLE keybridge.holds_article (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    "position" smallint NOT NULL,
    cause text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C",
    causes text NOT NULL COLLATE pg_catalog."C",
    amount text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    since text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE ods.article (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id text,
    name text,
    _dmr timestamp without time zone,
    _deleted_fg smallint,
    _dcr timestamp without time zone,
    _deleted_on timestamp without time zone,
    _delete_stamp text,
    _update_hash text,
    _run bigint
);
CREATE VIEW dwh.article_held AS
 SELECT (NULLIF(h.country, ''::text) COLLATE "default") AS country_code,
    t.id,
    t.name,
    (h.causes COLLATE "default") AS _causes,
    (h.since)::timestamp without time zone AS _since
   FROM (keybridge.holds_article h
     JOIN ods.article t ON ((t._source_key = h._source_key)))
  WHERE (h.causes <> ''::text);
CREATE TABLE dwh_de.article_past (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id text,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone NOT NULL,
    _valid_to timestamp without time zone
);
CREATE VIEW dwh.article_versions AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.id,
    t.name,
    (NULL::text COLLATE "default") AS id_source,
    (COALESCE(m0.new_id, ('DE:'::text || t.id)) COLLATE "default") AS id_global,
    (('DE:'::text || t.id) COLLATE "default") AS id_key,
    (0)::smallint AS _deleted_fg,
    (0)::smallint AS _inferred,
    '1900-01-01 00:00:00'::timestamp without time zone AS _valid_from,
    COALESCE(l._replaced_on, '9999-12-31 00:00:00'::timestamp without time zone) AS _valid_to
   FROM ((dwh_de.article_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = t.id) AND (m0.domain = 'article'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN dwh_de.article_loaded l ON (((l._replaced_on IS NOT NULL) AND (l.id = t.id))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.id,
    t.name,
    (t.id_source COLLATE "default") AS id_source,
    (t.id_source COLLATE "default") AS id_global,
    (('DE:'::text || t.id) COLLATE "default") AS id_key,
    t._deleted_fg,
    (0)::smallint AS _inferred,
    t._valid_from,
    '9999-12-31 00:00:00'::timestamp without time zone AS _valid_to
   FROM dwh_de.article_loaded t
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default") AS id,
    (NULL::text COLLATE "default") AS name,
    (NULLIF(t.source_id, ''::text) COLLATE "default") AS id_source,
    (COALESCE(NULLIF(t.source_id, ''::text), ('DE:'::text || (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default"))) COLLATE "default") AS id_global,
    (('DE:'::text || (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default")) COLLATE "default") AS id_key,
    (0)::smallint AS _deleted_fg,
    (
        CASE
            WHEN (t.source_id = ''::text) THEN 0
            ELSE 1
        END)::smallint AS _inferred,
    '1900-01-01 00:00:00'::timestamp without time zone AS _valid_from,
    '9999-12-31 00:00:00'::timestamp without time zone AS _valid_to
   FROM keybridge.stand_ins t
  WHERE ((t.feed = 'article'::text) AND (t.country = 'DE'::text) AND ((t.source_id <> ''::text) OR (NOT (EXISTS ( SELECT 1
           FROM dwh_de.article_legacy g
          WHERE (g.id = ('-1'::text COLLATE "default")))))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.id,
    t.name,
    (t.id_source COLLATE "default") AS id_source,
    (t.id_source COLLATE "default") AS id_global,
    (('DE:'::text || t.id) COLLATE "default") AS id_key,
    t._deleted_fg,
    (0)::smallint AS _inferred,
    t._valid_from,
    t._valid_to
   FROM dwh_de.article_past t;
CREATE TABLE dwh_de.sale_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc text,
    plant text,
    article text,
    net numeric
);
CREATE TABLE dwh_de.sale_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc text,
    plant text,
    article text,
    net numeric,
    article_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
);
CREATE VIEW dwh.sale AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.plant,
    t.article,
    t.net,
    (NULL::text COLLATE "default") AS article_source,
    (COALESCE(m2.new_id, ('DE:'::text || t.article)) COLLATE "default") AS article_global,
    (('DE:'::text || t.article) COLLATE "default") AS article_key,
    (0)::smallint AS _deleted_fg
   FROM (dwh_de.sale_legacy t
     LEFT JOIN keybridge.mappings m2 ON (((m2.old_id = t.article) AND (m2.domain = 'article'::text) AND (m2.country = 'DE'::text) AND (m2.year = ''::text) AND (m2.role <> 'rekey'::text))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.plant,
    t.article,
    t.net,
    (t.article_source COLLATE "default") AS article_source,
    (t.article_source COLLATE "default") AS article_global,
    (('DE:'::text || t.article) COLLATE "default") AS article_key,
    t._deleted_fg
   FROM dwh_de.sale_loaded t;
CREATE TABLE keybridge.holds_sale (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    "position" smallint NOT NULL,
    cause text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C",
    causes text NOT NULL COLLATE pg_catalog."C",
    amount text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    since text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE ods.sale (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc text,
    plant text,
    article text,
    net numeric,
    _dmr timestamp without time zone,
    _deleted_fg smallint,
    _dcr timestamp without time zone,
    _deleted_on timestamp without time zone,
    _delete_stamp text,
    _update_hash text,
    _run bigint
);
CREATE VIEW dwh.sale_held AS
 SELECT (NULLIF(h.country, ''::text) COLLATE "default") AS country_code,
    t.doc,
    t.plant,
    t.article,
    t.net,
    (h.causes COLLATE "default") AS _causes,
    (h.since)::timestamp without time zone AS _since
   FROM (keybridge.holds_sale h
     JOIN ods.sale t ON ((t._source_key = h._source_key)))
  WHERE (h.causes <> ''::text);
CREATE VIEW dwh_de.article AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.id,
    t.name,
    (NULL::text COLLATE "default") AS id_source,
    (COALESCE(m0.new_id, ('DE:'::text || t.id)) COLLATE "default") AS id_global,
    (('DE:'::text || t.id) COLLATE "default") AS id_key,
    (0)::smallint AS _deleted_fg,
    (0)::smallint AS _inferred
   FROM (dwh_de.article_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = t.id) AND (m0.domain = 'article'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
  WHERE (NOT (EXISTS ( SELECT 1
           FROM dwh_de.article_loaded l
          WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t.id)))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.id,
    t.name,
    (t.id_source COLLATE "default") AS id_source,
    (t.id_source COLLATE "default") AS id_global,
    (('DE:'::text || t.id) COLLATE "default") AS id_key,
    t._deleted_fg,
    (0)::smallint AS _inferred
   FROM dwh_de.article_loaded t
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default") AS id,
    (NULL::text COLLATE "default") AS name,
    (NULLIF(t.source_id, ''::text) COLLATE "default") AS id_source,
    (COALESCE(NULLIF(t.source_id, ''::text), ('DE:'::text || (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default"))) COLLATE "default") AS id_global,
    (('DE:'::text || (
        CASE
            WHEN (t.feed = 'article'::text) THEN t.id
            ELSE NULL::text
        END COLLATE "default")) COLLATE "default") AS id_key,
    (0)::smallint AS _deleted_fg,
    (
        CASE
            WHEN (t.source_id = ''::text) THEN 0
            ELSE 1
        END)::smallint AS _inferred
   FROM keybridge.stand_ins t
  WHERE ((t.feed = 'article'::text) AND (t.country = 'DE'::text) AND ((t.source_id <> ''::text) OR (NOT (EXISTS ( SELECT 1
           FROM dwh_de.article_legacy g
          WHERE (g.id = ('-1'::text COLLATE "default")))))));
CREATE VIEW dwh_de.sale AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.plant,
    t.article,
    t.net,
    (NULL::text COLLATE "default") AS article_source,
    (COALESCE(m2.new_id, ('DE:'::text || t.article)) COLLATE "default") AS article_global,
    (('DE:'::text || t.article) COLLATE "default") AS article_key,
    (0)::smallint AS _deleted_fg
   FROM (dwh_de.sale_legacy t
     LEFT JOIN keybridge.mappings m2 ON (((m2.old_id = t.article) AND (m2.domain = 'article'::text) AND (m2.country = 'DE'::text) AND (m2.year = ''::text) AND (m2.role <> 'rekey'::text))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.plant,
    t.article,
    t.net,
    (t.article_source COLLATE "default") AS article_source,
    (t.article_source COLLATE "default") AS article_global,
    (('DE:'::text || t.article) COLLATE "default") AS article_key,
    t._deleted_fg
   FROM dwh_de.sale_loaded t;
CREATE TABLE keybridge.adoptions (
    feed text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    adopted text NOT NULL COLLATE pg_catalog."C",
    columns text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.change_rows (
    change bigint NOT NULL,
    "position" bigint NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    before text NOT NULL COLLATE pg_catalog."C",
    after text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.changes (
    change bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    summary text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL,
    outcome text NOT NULL COLLATE pg_catalog."C",
    decided_by text NOT NULL COLLATE pg_catalog."C",
    decided_at text NOT NULL COLLATE pg_catalog."C",
    comment text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.countries (
    country text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    languages text NOT NULL COLLATE pg_catalog."C",
    letter text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.decisions (
    feed text NOT NULL COLLATE pg_catalog."C",
    source_key text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    decision text NOT NULL COLLATE pg_catalog."C",
    run text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.held_totals (
    address text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    since text NOT NULL COLLATE pg_catalog."C",
    feed text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL,
    amount text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.historic_ids (
    address text NOT NULL COLLATE pg_catalog."C",
    year text NOT NULL COLLATE pg_catalog."C",
    origin text NOT NULL COLLATE pg_catalog."C",
    domain text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL
);
CREATE TABLE keybridge.meta (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.objects (
    schema_name text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.ranges (
    domain text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    "from" text NOT NULL COLLATE pg_catalog."C",
    "to" text NOT NULL COLLATE pg_catalog."C",
    countries text NOT NULL COLLATE pg_catalog."C",
    from_year text NOT NULL COLLATE pg_catalog."C",
    to_year text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.rejects (
    run bigint NOT NULL,
    "position" bigint NOT NULL,
    feed text NOT NULL COLLATE pg_catalog."C",
    source_key text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    file text NOT NULL COLLATE pg_catalog."C",
    line bigint NOT NULL,
    column_name text NOT NULL COLLATE pg_catalog."C",
    raw text NOT NULL COLLATE pg_catalog."C",
    message text NOT NULL COLLATE pg_catalog."C",
    since text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.revision (
    revision bigint NOT NULL
);
CREATE TABLE keybridge.rights_of_loaded (
);
CREATE TABLE keybridge.rights_of_read_only (
);
CREATE TABLE keybridge.rules (
    attribute text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    valid_from text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    valid_to text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.runs (
    run bigint NOT NULL,
    feed text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    as_of text NOT NULL COLLATE pg_catalog."C",
    read bigint NOT NULL,
    inserted bigint NOT NULL,
    updated bigint NOT NULL,
    restored bigint NOT NULL,
    unchanged bigint NOT NULL,
    superseded bigint NOT NULL,
    filtered bigint NOT NULL,
    rejected bigint NOT NULL,
    deleted bigint NOT NULL,
    held bigint NOT NULL,
    seconds text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL COLLATE pg_catalog."C",
    reading text NOT NULL COLLATE pg_catalog."C",
    guard text NOT NULL COLLATE pg_catalog."C",
    message text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.stretches (
    address text NOT NULL COLLATE pg_catalog."C",
    first_id text NOT NULL COLLATE pg_catalog."C",
    last_id text NOT NULL COLLATE pg_catalog."C",
    widest_gap text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.waits (
    feed text NOT NULL COLLATE pg_catalog."C",
    source_key text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE ods.article_past (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id text,
    name text,
    _dmr timestamp without time zone NOT NULL,
    _deleted_fg smallint
);
CREATE VIEW ref.countries AS
 SELECT (NULLIF(countries.country, ''::text) COLLATE "default") AS country,
    (NULLIF(countries.name, ''::text) COLLATE "default") AS name,
    (NULLIF(countries.languages, ''::text) COLLATE "default") AS languages,
    (NULLIF(countries.letter, ''::text) COLLATE "default") AS letter
   FROM keybridge.countries
 OFFSET 0;
CREATE VIEW ref.mappings AS
 SELECT (NULLIF(mappings.domain, ''::text) COLLATE "default") AS domain,
    (NULLIF(mappings.country, ''::text) COLLATE "default") AS country,
    (NULLIF(mappings.year, ''::text))::integer AS year,
    (NULLIF(mappings.new_id, ''::text) COLLATE "default") AS new_id,
    (NULLIF(mappings.old_id, ''::text) COLLATE "default") AS old_id,
    (NULLIF(mappings.role, ''::text) COLLATE "default") AS role,
    (NULLIF(mappings.note, ''::text) COLLATE "default") AS note
   FROM keybridge.mappings
 OFFSET 0;
CREATE VIEW ref.ranges AS
 SELECT (NULLIF(ranges.domain, ''::text) COLLATE "default") AS domain,
    (NULLIF(ranges.name, ''::text) COLLATE "default") AS name,
    (NULLIF(ranges."from", ''::text) COLLATE "default") AS "from",
    (NULLIF(ranges."to", ''::text) COLLATE "default") AS "to",
    (NULLIF(ranges.countries, ''::text) COLLATE "default") AS countries,
    (NULLIF(ranges.from_year, ''::text))::integer AS from_year,
    (NULLIF(ranges.to_year, ''::text))::integer AS to_year,
    (NULLIF(ranges.note, ''::text) COLLATE "default") AS note
   FROM keybridge.ranges
 OFFSET 0;
CREATE VIEW ref.rules AS
 SELECT (NULLIF(rules.attribute, ''::text) COLLATE "default") AS attribute,
    (NULLIF(rules.value, ''::text) COLLATE "default") AS value,
    (NULLIF(rules.valid_from, ''::text))::date AS valid_from,
    (NULLIF(rules.country, ''::text) COLLATE "default") AS country,
    (NULLIF(rules.valid_to, ''::text))::date AS valid_to
   FROM keybridge.rules
 OFFSET 0;
INSERT INTO dwh_de.article_legacy VALUES ('ab100', 'ab100', 'Old Mug');
INSERT INTO dwh_de.article_legacy VALUES ('cd200', 'cd200', 'Old Cup');
INSERT INTO dwh_de.article_loaded VALUES ('7', '7', 'Plate', '7', 0, '1900-01-01 00:00:00', NULL, 1);
INSERT INTO dwh_de.article_loaded VALUES ('AB100', 'AB100', 'New Lamp', 'AB100', 0, '1900-01-01 00:00:00', NULL, 1);
INSERT INTO dwh_de.article_loaded VALUES ('n2', 'cd200', 'Cup', 'n2', 0, '2026-01-01 00:00:00', '2026-01-01 00:00:00', 1);
INSERT INTO dwh_de.sale_loaded VALUES ('S1', 'S1', '1000', 'AB100', 10, 'AB100', 0, NULL, NULL, 2);
INSERT INTO dwh_de.sale_loaded VALUES ('S3', 'S3', '1000', 'cd200', 3000, 'n2', 0, NULL, NULL, 2);
INSERT INTO keybridge.change_rows VALUES (1, 1, 'countries', '', '{"country":"DE","name":"Germany"}');
INSERT INTO keybridge.change_rows VALUES (2, 1, 'rules', '', '{"attribute":"plant","value":"1000","country":"DE"}');
INSERT INTO keybridge.change_rows VALUES (3, 1, 'legacy DE article', '', '{"id":"ab100","name":"Old Mug"}');
INSERT INTO keybridge.change_rows VALUES (3, 2, 'legacy DE article', '', '{"id":"cd200","name":"Old Cup"}');
INSERT INTO keybridge.change_rows VALUES (4, 1, 'mappings', '', '{"domain":"article","country":"DE","new_id":"n2","old_id":"cd200","role":"main"}');
INSERT INTO keybridge.change_rows VALUES (5, 1, 'rejects', '{"run":"1","position":"1","feed":"article","raw":"8,Bowl, Deep,SECRET1"}', '');
INSERT INTO keybridge.changes VALUES (1, 'committed', '2027-01-01 05:03:44.937978', 'fixture', 'import countries', 'start', 1, '{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"import countries","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"countries","before":null,"after":[["country","DE"],["name","Germany"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (2, 'committed', '2027-01-01 05:03:44.976123', 'fixture', 'import rules', 'plants', 1, '{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"import rules","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"rules","before":null,"after":[["attribute","plant"],["value","1000"],["country","DE"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (3, 'committed', '2027-01-01 05:03:44.994656', 'fixture', 'import article history', '', 2, '{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"import article history","notes":["text, UTF-8, separator \",\", header on line 1"],"added":2,"changed":0,"removed":0,"edits":[{"table":"legacy DE article","before":null,"after":[["id","ab100"],["name","Old Mug"]]},{"table":"legacy DE article","before":null,"after":[["id","cd200"],["name","Old Cup"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (4, 'committed', '2027-01-01 05:03:45.014649', 'fixture', 'import mappings', 'migration', 1, '{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"import mappings","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"mappings","before":null,"after":[["domain","article"],["country","DE"],["new_id","n2"],["old_id","cd200"],["role","main"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (5, 'committed', '2027-01-01 05:03:45.060766', 'fixture', 'discard: 1 held row', 'known', 1, '{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"discard: 1 held row","notes":[],"added":0,"changed":0,"removed":1,"edits":[{"table":"rejects","before":[["run","1"],["position","1"],["feed","article"],["raw","8,Bowl, Deep,SECRET1"]],"after":null}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.countries VALUES ('DE', 'Germany', '', '');
INSERT INTO keybridge.held_totals VALUES ('sale~', '', '', '2026-01-02 00:00:00', 'sale', '', '', '', 1, '200');
INSERT INTO keybridge.held_totals VALUES ('saleinvalid~S4,1000,7,1,5,SECRET2', '', '', '2026-01-02 00:00:00', 'sale', 'invalid', 'S4,1000,7,1,5,SECRET2', '', 1, '0');
INSERT INTO keybridge.held_totals VALUES ('saleno_country041000', 'plant', '', '2026-01-02 00:00:00', 'sale', 'no_country', '1000', '', 1, '200');
INSERT INTO keybridge.historic_ids VALUES ('articleDE~ab100', '', 'articleid', 'article', 'DE', 'ab100', 'Old Mug', 1);
INSERT INTO keybridge.historic_ids VALUES ('articleDE~cd200', '', 'articleid', 'article', 'DE', 'cd200', 'Old Cup', 1);
INSERT INTO keybridge.holds_sale VALUES ('S2', '', 0, 'no_country', '1000', 'plant', '', 'no_country', '200', '', '2026-01-02 00:00:00');
INSERT INTO keybridge.mappings VALUES ('article', 'DE', '', 'n2', 'cd200', 'main', '', 'articleDE~n2', 'articleDE~cd200');
INSERT INTO keybridge.meta VALUES ('format', '1');
INSERT INTO keybridge.meta VALUES ('definition', 'domains.article.leading_zeros = "ignore"
feeds.article.kind = "master"
feeds.article.mode = "full"
feeds.article.key = ["id"]
feeds.article.country = "all"
feeds.article.label = "name"
feeds.article.columns.id = { domain = "article" }
feeds.article.columns.name = "text"
feeds.sale.kind = "fact"
feeds.sale.mode = "delta"
feeds.sale.key = ["doc"]
feeds.sale.country = { rule = "plant", column = "plant" }
feeds.sale.amount = { column = "net" }
feeds.sale.columns.doc = "text"
feeds.sale.columns.plant = "text"
feeds.sale.columns.article = { references = "article" }
feeds.sale.columns.net = "decimal"
');
INSERT INTO keybridge.objects VALUES ('ods', 'article', 'TABLE', 'f34226f99e4b9fb2');
INSERT INTO keybridge.objects VALUES ('keybridge', 'holds_article', 'TABLE', '2af8dd62a3ba7c56');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_ff3f679296147bc8', 'INDEX', '5a87e0d749f71d97');
INSERT INTO keybridge.objects VALUES ('ods', 'article_past', 'TABLE', '3ed6149a6a23f311');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'article_loaded', 'TABLE', '0f2848e0c21987fa');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_56c1687b21f59ba6', 'INDEX', 'dc81ddb9cf522b8e');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'article_past', 'TABLE', 'e0b8a954643cebbf');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_5ea0b6e3530b4ca1', 'INDEX', '52189f29ce9ac287');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'article_legacy', 'TABLE', '3575b366d6ffd462');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_45b2411d48e24f37', 'INDEX', '73a8584be7b7d3f5');
INSERT INTO keybridge.objects VALUES ('ods', 'sale', 'TABLE', 'ae3e064e61911b63');
INSERT INTO keybridge.objects VALUES ('ods', 'by_9cea8e301d978101', 'INDEX', '4cbc1a7a7a6bef1a');
INSERT INTO keybridge.objects VALUES ('ods', 'by_8c4b52933ac19522', 'INDEX', 'baf4ed4ce346dd9c');
INSERT INTO keybridge.objects VALUES ('keybridge', 'holds_sale', 'TABLE', '42e54f55174653bf');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_442f3949855058ff', 'INDEX', '800aca2d60753df3');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'sale_loaded', 'TABLE', '194f0227479e2347');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'sale_legacy', 'TABLE', '37a4c470c3d34c36');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_29c48621dcb5bc1f', 'INDEX', 'f2adb000d86089ed');
INSERT INTO keybridge.objects VALUES ('ref', 'countries', 'VIEW', '53b5cf1dd2d27676');
INSERT INTO keybridge.objects VALUES ('ref', 'rules', 'VIEW', '494c88c4c87330b4');
INSERT INTO keybridge.objects VALUES ('ref', 'mappings', 'VIEW', 'aacecb66ddf33a11');
INSERT INTO keybridge.objects VALUES ('ref', 'ranges', 'VIEW', '3de2c429f8c35c9b');
INSERT INTO keybridge.objects VALUES ('dwh', 'article', 'VIEW', '3e56223fc9401b58');
INSERT INTO keybridge.objects VALUES ('dwh', 'article_held', 'VIEW', '7c1d322de49bcf2c');
INSERT INTO keybridge.objects VALUES ('dwh', 'article_versions', 'VIEW', '9e7be07b9ed3d6dd');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'article', 'VIEW', '3e56223fc9401b58');
INSERT INTO keybridge.objects VALUES ('dwh', 'sale', 'VIEW', 'e1af08d99c97c765');
INSERT INTO keybridge.objects VALUES ('dwh', 'sale_held', 'VIEW', 'b9dd8f02d3b46c48');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'sale', 'VIEW', 'e1af08d99c97c765');
INSERT INTO keybridge.rejects VALUES (1, 1, 'article', '', 'invalid', 'a.csv', 5, '', '8,Bowl, Deep,SECRET1', 'the row has 4 fields, but the header has 3; a value that holds the separator needs quotes', '2026-01-01 00:00:00', '');
INSERT INTO keybridge.rejects VALUES (2, 1, 'sale', '', 'invalid', 's.csv', 5, '', 'S4,1000,7,1,5,SECRET2', 'the row has 6 fields, but the header has 5; a value that holds the separator needs quotes', '2026-01-02 00:00:00', 'sale');
INSERT INTO keybridge.revision VALUES (11);
INSERT INTO keybridge.rules VALUES ('plant', '1000', '', 'DE', '', 'plant041000');
INSERT INTO keybridge.runs VALUES (1, 'article', 'loaded', '2026-01-01 00:00:00', 4, 3, 0, 0, 0, 0, 0, 1, 0, 0, '0.0', 'fixture', 'a.csv', 'text, UTF-8, separator ",", header on line 1', '', '1 key could not be read, so none of 0 absent rows was deleted; --allow-deletes deletes them', '[["a.csv"],null,null,false,false]');
INSERT INTO keybridge.runs VALUES (2, 'sale', 'loaded', '2026-01-02 00:00:00', 4, 3, 0, 0, 0, 0, 0, 1, 0, 1, '0.0', 'fixture', 's.csv', 'text, UTF-8, separator ",", header on line 1', '', '', '[["s.csv"],null,null,false,false]');
INSERT INTO keybridge.runs VALUES (3, 'article', 'refused', '2026-01-03 00:00:00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '0.0', 'fixture', 'e.csv', 'text, UTF-8, separator ",", header on line 1', 'deletes', 'the extract has no rows', '[["e.csv"],null,null,false,false]');
INSERT INTO ods.article VALUES ('7', '7', 'Plate', '2026-01-01 00:00:00', 0, '2026-01-01 00:00:00', NULL, NULL, '5dc757765c0f179386d0b25ffd33d695', 1);
INSERT INTO ods.article VALUES ('AB100', 'AB100', 'New Lamp', '2026-01-01 00:00:00', 0, '2026-01-01 00:00:00', NULL, NULL, 'd91c987c66148d5c229e6fdd2de0cdfe', 1);
INSERT INTO ods.article VALUES ('n2', 'n2', 'Cup', '2026-01-01 00:00:00', 0, '2026-01-01 00:00:00', NULL, NULL, '2621e126d8112b9eee9877af89a26bab', 1);
INSERT INTO ods.sale VALUES ('S1', 'S1', '1000', 'AB100', 10, '2026-01-02 00:00:00', 0, '2026-01-02 00:00:00', NULL, NULL, 'e3a726fab755281d836790a7ee5d9d17', 2);
INSERT INTO ods.sale VALUES ('S2', 'S2', '1000 ', '7', 200, '2026-01-02 00:00:00', 0, '2026-01-02 00:00:00', NULL, NULL, '4c1eb28588de64ae4b08b6079397a1d3', 2);
INSERT INTO ods.sale VALUES ('S3', 'S3', '1000', 'n2', 3000, '2026-01-02 00:00:00', 0, '2026-01-02 00:00:00', NULL, NULL, 'b445f01b9461ae90ad011ac6c1a97c80', 2);
ALTER TABLE ONLY dwh_de.article_legacy
    ADD CONSTRAINT article_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.article_loaded
    ADD CONSTRAINT article_loaded_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.article_past
    ADD CONSTRAINT article_past_pkey PRIMARY KEY (_source_key, _valid_from);
ALTER TABLE ONLY dwh_de.sale_legacy
    ADD CONSTRAINT sale_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.sale_loaded
    ADD CONSTRAINT sale_loaded_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY keybridge.adoptions
    ADD CONSTRAINT adoptions_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.change_rows
    ADD CONSTRAINT change_rows_pkey PRIMARY KEY (change, "position");
ALTER TABLE ONLY keybridge.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (change);
ALTER TABLE ONLY keybridge.countries
    ADD CONSTRAINT countries_pkey PRIMARY KEY (country);
ALTER TABLE ONLY keybridge.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (address, country);
ALTER TABLE ONLY keybridge.held_totals
    ADD CONSTRAINT held_totals_pkey PRIMARY KEY (address, subject, currency, since);
ALTER TABLE ONLY keybridge.historic_ids
    ADD CONSTRAINT historic_ids_pkey PRIMARY KEY (address, year, origin);
ALTER TABLE ONLY keybridge.holds_article
    ADD CONSTRAINT holds_article_pkey PRIMARY KEY (_source_key, country, "position");
ALTER TABLE ONLY keybridge.holds_sale
    ADD CONSTRAINT holds_sale_pkey PRIMARY KEY (_source_key, country, "position");
ALTER TABLE ONLY keybridge.mappings
    ADD CONSTRAINT mappings_pkey PRIMARY KEY (new_address, year, old_address);
ALTER TABLE ONLY keybridge.meta
    ADD CONSTRAINT meta_pkey PRIMARY KEY (name);
ALTER TABLE ONLY keybridge.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (schema_name, name);
ALTER TABLE ONLY keybridge.ranges
    ADD CONSTRAINT ranges_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.rejects
    ADD CONSTRAINT rejects_pkey PRIMARY KEY (run, "position");
ALTER TABLE ONLY keybridge.revision
    ADD CONSTRAINT revision_pkey PRIMARY KEY (revision);
ALTER TABLE ONLY keybridge.rules
    ADD CONSTRAINT rules_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (run);
ALTER TABLE ONLY keybridge.stand_ins
    ADD CONSTRAINT stand_ins_pkey PRIMARY KEY (address);
ALTER TABLE ONLY keybridge.stretches
    ADD CONSTRAINT stretches_pkey PRIMARY KEY (address);
ALTER TABLE ONLY keybridge.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (address);
ALTER TABLE ONLY ods.article_past
    ADD CONSTRAINT article_past_pkey PRIMARY KEY (_source_key, _dmr);
ALTER TABLE ONLY ods.article
    ADD CONSTRAINT article_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY ods.sale
    ADD CONSTRAINT sale_pkey PRIMARY KEY (_source_key);
CREATE INDEX by_29c48621dcb5bc1f ON dwh_de.sale_legacy USING btree (doc);
CREATE INDEX by_45b2411d48e24f37 ON dwh_de.article_legacy USING btree (id);
CREATE INDEX by_56c1687b21f59ba6 ON dwh_de.article_loaded USING btree (id);
CREATE INDEX by_5ea0b6e3530b4ca1 ON dwh_de.article_past USING btree (id);
CREATE INDEX by_442f3949855058ff ON keybridge.holds_sale USING btree (cause, value, country, _source_key);
CREATE INDEX by_ff3f679296147bc8 ON keybridge.holds_article USING btree (cause, value, country, _source_key);
CREATE UNIQUE INDEX mappings_by_old_id ON keybridge.mappings USING btree (old_id, domain, country, year);
CREATE UNIQUE INDEX mappings_by_target ON keybridge.mappings USING btree (old_address, year);
CREATE INDEX rejects_by_key ON keybridge.rejects USING btree (address);
CREATE INDEX runs_by_feed ON keybridge.runs USING btree (feed, run);
CREATE INDEX stand_ins_by_feed ON keybridge.stand_ins USING btree (feed, country);
CREATE INDEX by_8c4b52933ac19522 ON ods.sale USING btree (ltrim(TRIM(BOTH FROM plant), '0'::text));
CREATE INDEX by_9cea8e301d978101 ON ods.sale USING btree (article);
