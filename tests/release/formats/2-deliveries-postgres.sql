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
CREATE TABLE dwh_de.pos_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    week date,
    line bigint,
    shop text,
    supplier integer,
    net numeric
);
CREATE TABLE dwh_de.pos_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    week date,
    line bigint,
    shop text,
    supplier integer,
    net numeric,
    supplier_source text,
    supplier_code text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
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
CREATE VIEW dwh.pos AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.week,
    t.line,
    t.shop,
    t.supplier,
    t.net,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m3.new_id, ('DE:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (NULL::text COLLATE "default") AS supplier_code,
    (0)::smallint AS _deleted_fg
   FROM (dwh_de.pos_legacy t
     LEFT JOIN keybridge.mappings m3 ON (((m3.old_id = (t.supplier)::text) AND (m3.domain = 'supplier'::text) AND (m3.country = 'DE'::text) AND (m3.year = ''::text) AND (m3.role <> 'rekey'::text))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.week,
    t.line,
    t.shop,
    t.supplier,
    t.net,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (t.supplier_code COLLATE "default") AS supplier_code,
    t._deleted_fg
   FROM dwh_de.pos_loaded t;
CREATE TABLE keybridge.current_pos (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    _run bigint,
    _deleted_fg smallint,
    _update_hash text,
    _slice text,
    _purged_dmr timestamp without time zone,
    _purged_dcr timestamp without time zone,
    _purged_file integer,
    _purged_line bigint,
    _purged_amount text
)
WITH (fillfactor='92');
CREATE TABLE keybridge.holds_pos (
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
)
WITH (fillfactor='55');
CREATE TABLE keybridge.journal_pos (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    week date,
    line bigint,
    shop text,
    supplier text,
    net numeric,
    _dmr timestamp without time zone,
    _deleted_fg smallint,
    _dcr timestamp without time zone,
    _delete_stamp text,
    _run bigint NOT NULL,
    _follows bigint,
    _file integer,
    _line bigint,
    _slice text
);
CREATE VIEW dwh.pos_held AS
 SELECT (NULLIF(h.country, ''::text) COLLATE "default") AS country_code,
    t.week,
    t.line,
    t.shop,
    t.supplier,
    t.net,
    (h.causes COLLATE "default") AS _causes,
    (h.since)::timestamp without time zone AS _since
   FROM (keybridge.holds_pos h
     JOIN ( SELECT c._source_key,
            j.week,
            j.line,
            j.shop,
            j.supplier,
            j.net,
            j._dmr,
            c._deleted_fg,
            j._dcr,
                CASE
                    WHEN (j._deleted_fg = 1) THEN j._dmr
                    ELSE NULL::timestamp without time zone
                END AS _deleted_on,
            j._delete_stamp,
            c._update_hash,
            c._run
           FROM (keybridge.current_pos c
             JOIN keybridge.journal_pos j ON (((j._run = c._run) AND (j._source_key = c._source_key))))) t ON ((t._source_key = h._source_key)))
  WHERE (h.causes <> ''::text);
CREATE TABLE dwh_de.purchase_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc bigint,
    supplier integer,
    plant text,
    day date,
    amount numeric
);
CREATE TABLE dwh_de.purchase_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc bigint,
    supplier integer,
    plant text,
    day date,
    amount numeric,
    doc_source text,
    supplier_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
ALTER TABLE ONLY dwh_de.purchase_loaded REPLICA IDENTITY FULL;
CREATE VIEW dwh.purchase AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (NULL::text COLLATE "default") AS doc_source,
    (COALESCE(m0.new_id, ('DE:'::text || (t.doc)::text)) COLLATE "default") AS doc_global,
    (('DE:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m1.new_id, ('DE:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (0)::smallint AS _deleted_fg
   FROM ((dwh_de.purchase_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t.doc)::text) AND (m0.domain = 'document'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN keybridge.mappings m1 ON (((m1.old_id = (t.supplier)::text) AND (m1.domain = 'supplier'::text) AND (m1.country = 'DE'::text) AND (m1.year = ''::text) AND (m1.role <> 'rekey'::text))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (t.doc_source COLLATE "default") AS doc_source,
    (t.doc_source COLLATE "default") AS doc_global,
    (('DE:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    t._deleted_fg
   FROM dwh_de.purchase_loaded t;
CREATE TABLE keybridge.current_purchase (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    _run bigint,
    _deleted_fg smallint,
    _update_hash text,
    _slice text,
    _purged_dmr timestamp without time zone,
    _purged_dcr timestamp without time zone,
    _purged_file integer,
    _purged_line bigint,
    _purged_amount text
)
WITH (fillfactor='92');
ALTER TABLE ONLY keybridge.current_purchase REPLICA IDENTITY FULL;
CREATE TABLE keybridge.holds_purchase (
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
)
WITH (fillfactor='55');
ALTER TABLE ONLY keybridge.holds_purchase REPLICA IDENTITY FULL;
CREATE TABLE keybridge.journal_purchase (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    doc text,
    supplier text,
    plant text,
    day date,
    amount numeric,
    _dmr timestamp without time zone,
    _deleted_fg smallint,
    _dcr timestamp without time zone,
    _delete_stamp text,
    _run bigint NOT NULL,
    _follows bigint,
    _file integer,
    _line bigint,
    _slice text
);
ALTER TABLE ONLY keybridge.journal_purchase REPLICA IDENTITY FULL;
CREATE VIEW dwh.purchase_held AS
 SELECT (NULLIF(h.country, ''::text) COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (h.causes COLLATE "default") AS _causes,
    (h.since)::timestamp without time zone AS _since
   FROM (keybridge.holds_purchase h
     JOIN ( SELECT c._source_key,
            j.doc,
            j.supplier,
            j.plant,
            j.day,
            j.amount,
            j._dmr,
            c._deleted_fg,
            j._dcr,
                CASE
                    WHEN (j._deleted_fg = 1) THEN j._dmr
                    ELSE NULL::timestamp without time zone
                END AS _deleted_on,
            j._delete_stamp,
            c._update_hash,
            c._run
           FROM (keybridge.current_purchase c
             JOIN keybridge.journal_purchase j ON (((j._run = c._run) AND (j._source_key = c._source_key))))) t ON ((t._source_key = h._source_key)))
  WHERE (h.causes <> ''::text);
CREATE TABLE dwh_de.supplier_legacy (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text
);
CREATE TABLE dwh_de.supplier_loaded (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _replaced_on timestamp without time zone,
    _run bigint
)
WITH (fillfactor='92');
CREATE TABLE keybridge.stand_ins (
    address text NOT NULL COLLATE pg_catalog."C",
    feed text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    source_id text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL
);
CREATE VIEW dwh.supplier AS
 WITH kept_apart AS (
         SELECT
        )
 SELECT t.country_code,
    t.id,
    t.name,
    t.id_source,
    t.id_global,
    k.key AS id_key,
    t._deleted_fg,
    t._inferred
   FROM (( SELECT ('DE'::text COLLATE "default") AS country_code,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS id_source,
            (COALESCE(m0.new_id, ('DE:'::text || (t_1.id)::text)) COLLATE "default") AS id_global,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS id_key,
            (0)::smallint AS _deleted_fg,
            (0)::smallint AS _inferred
           FROM (dwh_de.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
          WHERE (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_loaded l
                  WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t_1.id)))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2
           FROM dwh_de.supplier_loaded t_1
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'DE'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))) t
     LEFT JOIN LATERAL ( SELECT DISTINCT (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default") AS key) k ON ((k.key = (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default"))));
CREATE TABLE keybridge.current_supplier (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    _run bigint,
    _deleted_fg smallint,
    _update_hash text,
    _slice text,
    _purged_dmr timestamp without time zone,
    _purged_dcr timestamp without time zone,
    _purged_file integer,
    _purged_line bigint,
    _purged_amount text
)
WITH (fillfactor='92');
CREATE TABLE keybridge.holds_supplier (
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
)
WITH (fillfactor='55');
CREATE TABLE keybridge.journal_supplier (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id text,
    name text,
    _dmr timestamp without time zone,
    _deleted_fg smallint,
    _dcr timestamp without time zone,
    _delete_stamp text,
    _run bigint NOT NULL,
    _follows bigint,
    _file integer,
    _line bigint,
    _slice text
);
CREATE VIEW dwh.supplier_held AS
 SELECT (NULLIF(h.country, ''::text) COLLATE "default") AS country_code,
    t.id,
    t.name,
    (h.causes COLLATE "default") AS _causes,
    (h.since)::timestamp without time zone AS _since
   FROM (keybridge.holds_supplier h
     JOIN ( SELECT c._source_key,
            j.id,
            j.name,
            j._dmr,
            c._deleted_fg,
            j._dcr,
                CASE
                    WHEN (j._deleted_fg = 1) THEN j._dmr
                    ELSE NULL::timestamp without time zone
                END AS _deleted_on,
            j._delete_stamp,
            c._update_hash,
            c._run
           FROM (keybridge.current_supplier c
             JOIN keybridge.journal_supplier j ON (((j._run = c._run) AND (j._source_key = c._source_key))))) t ON ((t._source_key = h._source_key)))
  WHERE (h.causes <> ''::text);
CREATE TABLE dwh_de.supplier_past (
    _source_key text NOT NULL COLLATE pg_catalog."C",
    id integer,
    name text,
    id_source text,
    _deleted_fg smallint,
    _valid_from timestamp without time zone,
    _valid_to timestamp without time zone NOT NULL
);
CREATE VIEW dwh.supplier_versions AS
 WITH kept_apart AS (
         SELECT
        )
 SELECT t.country_code,
    t.id,
    t.name,
    t.id_source,
    t.id_global,
    k.key AS id_key,
    t._deleted_fg,
    t._inferred,
    t._valid_from,
    t._valid_to
   FROM (( SELECT ('DE'::text COLLATE "default") AS country_code,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS id_source,
            (COALESCE(m0.new_id, ('DE:'::text || (t_1.id)::text)) COLLATE "default") AS id_global,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS id_key,
            (0)::smallint AS _deleted_fg,
            (0)::smallint AS _inferred,
            '1900-01-01 00:00:00'::timestamp without time zone AS _valid_from,
            COALESCE(l._replaced_on, '9999-12-31 00:00:00'::timestamp without time zone) AS _valid_to
           FROM ((dwh_de.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
             LEFT JOIN dwh_de.supplier_loaded l ON (((l._replaced_on IS NOT NULL) AND (l.id = t_1.id))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2,
            t_1._valid_from,
            '9999-12-31 00:00:00'::timestamp without time zone AS "timestamp"
           FROM dwh_de.supplier_loaded t_1
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2,
            '1900-01-01 00:00:00'::timestamp without time zone AS "timestamp",
            '9999-12-31 00:00:00'::timestamp without time zone AS "timestamp"
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'DE'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2,
            t_1._valid_from,
            t_1._valid_to
           FROM dwh_de.supplier_past t_1) t
     LEFT JOIN LATERAL ( SELECT DISTINCT (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default") AS key) k ON ((k.key = (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default"))));
CREATE VIEW dwh_de.pos AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.week,
    t.line,
    t.shop,
    t.supplier,
    t.net,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m3.new_id, ('DE:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (NULL::text COLLATE "default") AS supplier_code,
    (0)::smallint AS _deleted_fg
   FROM (dwh_de.pos_legacy t
     LEFT JOIN keybridge.mappings m3 ON (((m3.old_id = (t.supplier)::text) AND (m3.domain = 'supplier'::text) AND (m3.country = 'DE'::text) AND (m3.year = ''::text) AND (m3.role <> 'rekey'::text))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.week,
    t.line,
    t.shop,
    t.supplier,
    t.net,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (t.supplier_code COLLATE "default") AS supplier_code,
    t._deleted_fg
   FROM dwh_de.pos_loaded t;
CREATE VIEW dwh_de.purchase AS
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (NULL::text COLLATE "default") AS doc_source,
    (COALESCE(m0.new_id, ('DE:'::text || (t.doc)::text)) COLLATE "default") AS doc_global,
    (('DE:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (NULL::text COLLATE "default") AS supplier_source,
    (COALESCE(m1.new_id, ('DE:'::text || (t.supplier)::text)) COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    (0)::smallint AS _deleted_fg
   FROM ((dwh_de.purchase_legacy t
     LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t.doc)::text) AND (m0.domain = 'document'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
     LEFT JOIN keybridge.mappings m1 ON (((m1.old_id = (t.supplier)::text) AND (m1.domain = 'supplier'::text) AND (m1.country = 'DE'::text) AND (m1.year = ''::text) AND (m1.role <> 'rekey'::text))))
UNION ALL
 SELECT ('DE'::text COLLATE "default") AS country_code,
    t.doc,
    t.supplier,
    t.plant,
    t.day,
    t.amount,
    (t.doc_source COLLATE "default") AS doc_source,
    (t.doc_source COLLATE "default") AS doc_global,
    (('DE:'::text || (t.doc)::text) COLLATE "default") AS doc_key,
    (t.supplier_source COLLATE "default") AS supplier_source,
    (t.supplier_source COLLATE "default") AS supplier_global,
    (('DE:'::text || (t.supplier)::text) COLLATE "default") AS supplier_key,
    t._deleted_fg
   FROM dwh_de.purchase_loaded t;
CREATE VIEW dwh_de.supplier AS
 WITH kept_apart AS (
         SELECT
        )
 SELECT t.country_code,
    t.id,
    t.name,
    t.id_source,
    t.id_global,
    k.key AS id_key,
    t._deleted_fg,
    t._inferred
   FROM (( SELECT ('DE'::text COLLATE "default") AS country_code,
            t_1.id,
            t_1.name,
            (NULL::text COLLATE "default") AS id_source,
            (COALESCE(m0.new_id, ('DE:'::text || (t_1.id)::text)) COLLATE "default") AS id_global,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS id_key,
            (0)::smallint AS _deleted_fg,
            (0)::smallint AS _inferred
           FROM (dwh_de.supplier_legacy t_1
             LEFT JOIN keybridge.mappings m0 ON (((m0.old_id = (t_1.id)::text) AND (m0.domain = 'supplier'::text) AND (m0.country = 'DE'::text) AND (m0.year = ''::text) AND (m0.role <> 'rekey'::text))))
          WHERE (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_loaded l
                  WHERE ((l._replaced_on IS NOT NULL) AND (l.id = t_1.id)))))
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            t_1.id,
            t_1.name,
            (t_1.id_source COLLATE "default") AS id_source,
            (t_1.id_source COLLATE "default") AS id_source,
            (('DE:'::text || (t_1.id)::text) COLLATE "default") AS text,
            t_1._deleted_fg,
            (0)::smallint AS int2
           FROM dwh_de.supplier_loaded t_1
        UNION ALL
         SELECT ('DE'::text COLLATE "default") AS text,
            (
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer AS int4,
            (NULL::text COLLATE "default") AS text,
            (NULLIF(t_1.source_id, ''::text) COLLATE "default") AS "nullif",
            (COALESCE(NULLIF(t_1.source_id, ''::text), ('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text)) COLLATE "default") AS "coalesce",
            (('DE:'::text || ((
                CASE
                    WHEN (t_1.feed = 'supplier'::text) THEN t_1.id
                    ELSE NULL::text
                END)::integer)::text) COLLATE "default") AS text,
            (0)::smallint AS int2,
            (
                CASE
                    WHEN (t_1.source_id = ''::text) THEN 0
                    ELSE 1
                END)::smallint AS int2
           FROM keybridge.stand_ins t_1
          WHERE ((t_1.feed = 'supplier'::text) AND (t_1.country = 'DE'::text) AND (NOT (EXISTS ( SELECT 1
                   FROM dwh_de.supplier_legacy g
                  WHERE ((g.id = '-1'::integer) AND (t_1.source_id = ''::text))))))) t
     LEFT JOIN LATERAL ( SELECT DISTINCT (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default") AS key) k ON ((k.key = (((t.country_code || ':'::text) || (t.id)::text) COLLATE "default"))));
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
CREATE TABLE keybridge.codes (
    domain text NOT NULL COLLATE pg_catalog."C",
    partner text NOT NULL COLLATE pg_catalog."C",
    code text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C",
    id_address text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.commits (
    revision bigint NOT NULL,
    token text NOT NULL COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C",
    touched text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY keybridge.commits ALTER COLUMN touched SET STORAGE EXTERNAL;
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
CREATE TABLE keybridge.emptied_cells (
    address text NOT NULL COLLATE pg_catalog."C",
    column_name text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL
);
CREATE TABLE keybridge.erasures (
    feed text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    record text NOT NULL COLLATE pg_catalog."C",
    columns text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.held_notes (
    address text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C"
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
CREATE TABLE keybridge.known_lines (
    feed text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    bytes bytea NOT NULL
);
ALTER TABLE ONLY keybridge.known_lines ALTER COLUMN bytes SET STORAGE EXTERNAL;
CREATE TABLE keybridge.mends (
    feed text NOT NULL COLLATE pg_catalog."C",
    source_key text NOT NULL COLLATE pg_catalog."C",
    column_name text NOT NULL COLLATE pg_catalog."C",
    sent text NOT NULL COLLATE pg_catalog."C",
    mended text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL,
    is_withheld bigint NOT NULL,
    address text NOT NULL COLLATE pg_catalog."C"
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
CREATE TABLE keybridge.purges (
    feed text NOT NULL COLLATE pg_catalog."C",
    up_to_run bigint NOT NULL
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
    identity text NOT NULL COLLATE pg_catalog."C",
    within text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    type text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.refusals (
    domain text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    year text NOT NULL COLLATE pg_catalog."C",
    old_id text NOT NULL COLLATE pg_catalog."C",
    new_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.reject_lines (
    run bigint NOT NULL,
    "position" bigint NOT NULL,
    whole_line text NOT NULL COLLATE pg_catalog."C"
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
    address text NOT NULL COLLATE pg_catalog."C",
    line_hash text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    discarded bigint DEFAULT 0 NOT NULL,
    closed_by bigint DEFAULT 0 NOT NULL,
    cells text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.revision (
    revision bigint NOT NULL
);
CREATE TABLE keybridge.rights_of_loaded (
);
CREATE TABLE keybridge.rights_of_read_only (
);
CREATE TABLE keybridge.routing_values (
    address text NOT NULL COLLATE pg_catalog."C",
    spelling text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.rules (
    attribute text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    valid_from text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    valid_to text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.run_coverage (
    run bigint NOT NULL,
    coverage text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE keybridge.run_files (
    run bigint NOT NULL,
    "position" bigint NOT NULL,
    feed text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    name_shape text NOT NULL COLLATE pg_catalog."C",
    content_hash text NOT NULL COLLATE pg_catalog."C",
    modified text NOT NULL COLLATE pg_catalog."C",
    is_delivery bigint NOT NULL,
    rows_hash text NOT NULL COLLATE pg_catalog."C",
    row_count bigint NOT NULL,
    ends_its_last_line text NOT NULL COLLATE pg_catalog."C",
    headers text NOT NULL COLLATE pg_catalog."C",
    undone bigint NOT NULL,
    layout text NOT NULL COLLATE pg_catalog."C"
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
CREATE TABLE keybridge.slices (
    address text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL,
    file text NOT NULL COLLATE pg_catalog."C",
    modified text NOT NULL COLLATE pg_catalog."C"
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
CREATE VIEW ods.pos AS
 SELECT c._source_key,
    j.week,
    j.line,
    j.shop,
    j.supplier,
    j.net,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM (keybridge.current_pos c
     JOIN keybridge.journal_pos j ON (((j._run = c._run) AND (j._source_key = c._source_key))));
CREATE VIEW ods.pos_by_country AS
 SELECT r.country_code,
    c._source_key,
    j.week,
    j.line,
    j.shop,
    j.supplier,
    j.net,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM ((keybridge.current_pos c
     JOIN keybridge.journal_pos j ON (((j._run = c._run) AND (j._source_key = c._source_key))))
     LEFT JOIN ( SELECT holds_pos._source_key,
            (NULLIF(holds_pos.country, ''::text) COLLATE "default") AS country_code
           FROM keybridge.holds_pos
          WHERE (holds_pos.causes <> ''::text)
        UNION ALL
         SELECT pos_loaded._source_key,
            ('DE'::text COLLATE "default") AS text
           FROM dwh_de.pos_loaded
          WHERE (pos_loaded._deleted_fg = 0)) r ON ((r._source_key = c._source_key)))
  WHERE (c._deleted_fg = 0);
CREATE VIEW ods.purchase AS
 SELECT c._source_key,
    j.doc,
    j.supplier,
    j.plant,
    j.day,
    j.amount,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM (keybridge.current_purchase c
     JOIN keybridge.journal_purchase j ON (((j._run = c._run) AND (j._source_key = c._source_key))));
CREATE VIEW ods.purchase_by_country AS
 SELECT r.country_code,
    c._source_key,
    j.doc,
    j.supplier,
    j.plant,
    j.day,
    j.amount,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM ((keybridge.current_purchase c
     JOIN keybridge.journal_purchase j ON (((j._run = c._run) AND (j._source_key = c._source_key))))
     LEFT JOIN ( SELECT holds_purchase._source_key,
            (NULLIF(holds_purchase.country, ''::text) COLLATE "default") AS country_code
           FROM keybridge.holds_purchase
          WHERE (holds_purchase.causes <> ''::text)
        UNION ALL
         SELECT purchase_loaded._source_key,
            ('DE'::text COLLATE "default") AS text
           FROM dwh_de.purchase_loaded
          WHERE (purchase_loaded._deleted_fg = 0)) r ON ((r._source_key = c._source_key)))
  WHERE (c._deleted_fg = 0);
CREATE VIEW ods.supplier AS
 SELECT c._source_key,
    j.id,
    j.name,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM (keybridge.current_supplier c
     JOIN keybridge.journal_supplier j ON (((j._run = c._run) AND (j._source_key = c._source_key))));
CREATE VIEW ods.supplier_by_country AS
 SELECT r.country_code,
    c._source_key,
    j.id,
    j.name,
    j._dmr,
    c._deleted_fg,
    j._dcr,
        CASE
            WHEN (j._deleted_fg = 1) THEN j._dmr
            ELSE NULL::timestamp without time zone
        END AS _deleted_on,
    j._delete_stamp,
    c._update_hash,
    c._run
   FROM ((keybridge.current_supplier c
     JOIN keybridge.journal_supplier j ON (((j._run = c._run) AND (j._source_key = c._source_key))))
     LEFT JOIN ( SELECT holds_supplier._source_key,
            (NULLIF(holds_supplier.country, ''::text) COLLATE "default") AS country_code
           FROM keybridge.holds_supplier
          WHERE (holds_supplier.causes <> ''::text)
        UNION ALL
         SELECT supplier_loaded._source_key,
            ('DE'::text COLLATE "default") AS text
           FROM dwh_de.supplier_loaded
          WHERE (supplier_loaded._deleted_fg = 0)) r ON ((r._source_key = c._source_key)))
  WHERE (c._deleted_fg = 0);
CREATE VIEW ref.codes AS
 SELECT (NULLIF(codes.domain, ''::text) COLLATE "default") AS domain,
    (NULLIF(codes.partner, ''::text) COLLATE "default") AS partner,
    (NULLIF(codes.code, ''::text) COLLATE "default") AS code,
    (NULLIF(codes.id, ''::text) COLLATE "default") AS id,
    (NULLIF(codes.note, ''::text) COLLATE "default") AS note
   FROM keybridge.codes
 OFFSET 0;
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
    (NULLIF(ranges.note, ''::text) COLLATE "default") AS note,
    (NULLIF(ranges.within, ''::text) COLLATE "default") AS within,
    (NULLIF(ranges.type, ''::text) COLLATE "default") AS type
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
INSERT INTO dwh_de.pos_loaded VALUES ('2020-01-06|1', '2020-01-06', 1, 'North', 500, 10, '500', 'N-1', 0, NULL, NULL, 2);
INSERT INTO dwh_de.pos_loaded VALUES ('2020-01-13|1', '2020-01-13', 1, 'North', 500, 21, '500', 'N-1', 0, NULL, NULL, 3);
INSERT INTO dwh_de.supplier_loaded VALUES ('500', 500, 'Elm', '500', 0, '1900-01-01 00:00:00', NULL, 1);
INSERT INTO dwh_de.supplier_loaded VALUES ('501', 501, NULL, '501', 0, '1900-01-01 00:00:00', NULL, 1);
INSERT INTO keybridge.change_rows VALUES (1, 1, 'countries', '', '{"country":"DE","name":"Germany"}');
INSERT INTO keybridge.change_rows VALUES (2, 1, 'erasures', '', '{"feed":"supplier","record":"501","columns":"[\"name\"]"}');
INSERT INTO keybridge.change_rows VALUES (3, 1, 'codes', '', '{"domain":"supplier","partner":"North","code":"N-1","id":"500"}');
INSERT INTO keybridge.change_rows VALUES (4, 1, 'runs', '{"run":"4","feed":"pos","source":"extract.csv","status":"loaded"}', '{"run":"4","feed":"pos","source":"extract.csv","status":"undone"}');
INSERT INTO keybridge.change_rows VALUES (5, 1, 'mends', '', '{"feed":"pos","source_key":"2020-01-13|1","column_name":"net","sent":"20","mended":"21","run":"3","is_withheld":"0"}');
INSERT INTO keybridge.changes VALUES (1, 'committed', '2026-02-01 14:01:12.67472', 'fixture', 'import countries', 'test', 1, '{"undoes":null,"summary":"import countries","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"countries","before":null,"after":[["country","DE"],["name","Germany"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (2, 'committed', '2026-02-01 14:01:12.933648', 'fixture', 'erase name from 1 record of supplier', 'test', 1, '{"undoes":null,"summary":"erase name from 1 record of supplier","notes":[],"added":1,"changed":0,"removed":0,"edits":[{"table":"erasures","before":null,"after":[["feed","supplier"],["record","501"],["columns","[\"name\"]"]]}],"findings":[{"level":"warning","code":"irreversible","message":"name will be blanked for good","hint":"no undo and no later load brings a value back","line":null}],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (3, 'committed', '2026-02-01 14:01:13.06416', 'fixture', 'import codes', 'test', 1, '{"undoes":null,"summary":"import codes","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"codes","before":null,"after":[["domain","supplier"],["partner","North"],["code","N-1"],["id","500"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (4, 'committed', '2026-02-01 14:01:13.653131', 'fixture', 'take back run 4 of pos: extract.csv', 'test', 1, '{"undoes":null,"summary":"take back run 4 of pos: extract.csv","notes":["those rows add up to 999.00 now, and to nothing afterwards"],"added":0,"changed":1,"removed":0,"edits":[{"table":"runs","before":[["run","4"],["feed","pos"],["source","extract.csv"],["status","loaded"]],"after":[["run","4"],["feed","pos"],["source","extract.csv"],["status","undone"]]}],"findings":[{"level":"warning","code":"restates","message":"in pos, 1 row will go","hint":"reports on those rows will change","line":null}],"preview":{"released":0,"moved":0,"withdrawn":1,"added":0,"flows":[{"feed":"pos","from":"DE","to":"nowhere","rows":1,"amounts":{"":"999"}}]}}', '', '', '');
INSERT INTO keybridge.changes VALUES (5, 'committed', '2026-02-01 14:01:13.741747', 'fixture', 'mend pos 2020-01-13|1: net = "21"', 'test', 1, '{"undoes":null,"summary":"mend pos 2020-01-13|1: net = \"21\"","notes":[],"added":1,"changed":0,"removed":0,"edits":[{"table":"mends","before":null,"after":[["feed","pos"],["source_key","2020-01-13|1"],["column_name","net"],["sent","20"],["mended","21"],["run","3"],["is_withheld","0"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}', '', '', '');
INSERT INTO keybridge.codes VALUES ('supplier', 'North', 'N-1', '500', '', 'supplierNorth~N-1', 'supplier500');
INSERT INTO keybridge.commits VALUES (1, 'a01dd1b9771d9c83', '2026-02-01 14:01:12.67472', '{"everything":true,"feeds":{}}');
INSERT INTO keybridge.commits VALUES (2, '68aa9db35fda091b', '2026-02-01 14:01:12.818381', '');
INSERT INTO keybridge.commits VALUES (3, 'aae473b9069dea07', '2026-02-01 14:01:12.824116', '{"everything":false,"feeds":{"supplier":{"whole":true,"keys":"","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (4, '1d59c1f12f70450f', '2026-02-01 14:01:12.933648', '{"everything":true,"feeds":{}}');
INSERT INTO keybridge.commits VALUES (5, '9f79749b29130c92', '2026-02-01 14:01:13.06416', '');
INSERT INTO keybridge.commits VALUES (6, '7aa3e007f28f7c93', '2026-02-01 14:01:13.125664', '');
INSERT INTO keybridge.commits VALUES (7, '756a4f716bf6c6e0', '2026-02-01 14:01:13.131458', '{"everything":false,"feeds":{"pos":{"whole":true,"keys":"","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (8, '08a89089e1275add', '2026-02-01 14:01:13.221348', '');
INSERT INTO keybridge.commits VALUES (9, 'ef8aa222601cb40c', '2026-02-01 14:01:13.379966', '');
INSERT INTO keybridge.commits VALUES (10, '17dfd8551f11d95c', '2026-02-01 14:01:13.388513', '{"everything":false,"feeds":{"pos":{"whole":false,"keys":"12:2020-01-13|112:2020-01-13|2","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (11, 'f9561c15e3bac6ba', '2026-02-01 14:01:13.526794', '');
INSERT INTO keybridge.commits VALUES (12, '8b856a09c8c72aab', '2026-02-01 14:01:13.536422', '{"everything":false,"feeds":{"pos":{"whole":false,"keys":"12:2020-01-20|1","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (13, 'ad5bba1af95cf3a9', '2026-02-01 14:01:13.653131', '{"everything":false,"feeds":{"pos":{"whole":false,"keys":"12:2020-01-20|1","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (14, '173c008857231a18', '2026-02-01 14:01:13.741747', '{"everything":false,"feeds":{"pos":{"whole":false,"keys":"12:2020-01-13|1","legacy":[]}}}');
INSERT INTO keybridge.commits VALUES (15, '25db1b8a445c18d8', '2026-02-01 14:01:13.804138', '');
INSERT INTO keybridge.commits VALUES (16, '52693edbfb45e966', '2026-02-01 14:01:13.917977', '');
INSERT INTO keybridge.commits VALUES (17, 'b9570cef84b9f54c', '2026-02-01 14:01:13.924853', '');
INSERT INTO keybridge.countries VALUES ('DE', 'Germany', '', '');
INSERT INTO keybridge.current_pos VALUES ('2020-01-06|1', 2, 0, 'a08b180ad7982e692cd9084d263264f8', '2020-01-06', '2020-01-07 00:00:00', NULL, 1, 2, '10');
INSERT INTO keybridge.current_pos VALUES ('2020-01-13|1', 3, 0, '411b76fada3e67b5467b133d8d4e2713', '2020-01-13', NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.current_pos VALUES ('2020-01-13|2', 3, 0, '8e5863a461c32346ce4ba26ebcd37c17', '2020-01-13', NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.current_supplier VALUES ('500', 1, 0, '121bcb7f1007d17366c7ad688013d2d3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.current_supplier VALUES ('501', 1, 0, '4582fb743c5447c2ffc2472a8710484f', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO keybridge.erasures VALUES ('supplier', '', '501', '["name"]');
INSERT INTO keybridge.held_notes VALUES ('posunknown_code~North|N-2DE', 'North|N-2', 'asked North', '', 'fixture', '2026-02-01 14:01:13.804138');
INSERT INTO keybridge.held_totals VALUES ('pos~', '', '', '2026-02-01 14:01:13.345722', 'pos', '', '', '', 1, '5');
INSERT INTO keybridge.held_totals VALUES ('posunknown_code~North|N-2DE', 'supplier', '', '2026-02-01 14:01:13.345722', 'pos', 'unknown_code', 'North|N-2', 'DE', 1, '5');
INSERT INTO keybridge.holds_pos VALUES ('2020-01-13|2', 'DE', 0, 'unknown_code', 'North|N-2', 'supplier', '', 'unknown_code', '5', '', '2026-02-01 14:01:13.345722');
INSERT INTO keybridge.journal_pos VALUES ('2020-01-13|1', '2020-01-13', 1, 'North', 'N-1', 20, '2026-02-01 14:01:13.345722', 0, '2026-02-01 14:01:13.345722', NULL, 3, NULL, 1, 2, '2020-01-13');
INSERT INTO keybridge.journal_pos VALUES ('2020-01-13|2', '2020-01-13', 2, 'North', 'N-2', 5, '2026-02-01 14:01:13.345722', 0, '2026-02-01 14:01:13.345722', NULL, 3, NULL, 1, 3, '2020-01-13');
INSERT INTO keybridge.journal_supplier VALUES ('500', '500', 'Elm', '2020-01-01 00:00:00', 0, '2020-01-01 00:00:00', NULL, 1, NULL, 1, 2, NULL);
INSERT INTO keybridge.journal_supplier VALUES ('501', '501', NULL, '2020-01-01 00:00:00', 0, '2020-01-01 00:00:00', NULL, 1, NULL, 1, 3, NULL);
INSERT INTO keybridge.known_lines VALUES ('supplier', 'lines', 1, '\x000000000000000000000000000000000000000000000000');
INSERT INTO keybridge.known_lines VALUES ('supplier', 'rows', 2, '\xd3d2138068adc76673d107107fcb1b12030000003530304f4810872a47c2ffc247543c74fb824503000000353031');
INSERT INTO keybridge.known_lines VALUES ('supplier', 'head', 0, '\x7b2272756e223a352c22656e7472696573223a322c22676f6e65223a302c22706965636573223a322c22636f6e76656e74696f6e73223a5b225b66616c73652c2066616c73652c2066616c73652c20747275655d205b66616c73652c2066616c73652c2066616c73652c2066616c73655d204e6f6e65225d7d');
INSERT INTO keybridge.mends VALUES ('pos', '2020-01-13|1', 'net', '20', '21', 3, 0, 'pos2020-01-13|1');
INSERT INTO keybridge.meta VALUES ('format', '2');
INSERT INTO keybridge.meta VALUES ('definition', 'domains.supplier.leading_zeros = "ignore"
domains.supplier.stored_as = "integer"
domains.document.leading_zeros = "ignore"
domains.document.stored_as = "bigint"
feeds.supplier.kind = "master"
feeds.supplier.source = "supplier.csv"
feeds.supplier.mode = "full"
feeds.supplier.key = ["id"]
feeds.supplier.country = "all"
feeds.supplier.label = "name"
feeds.supplier.columns.id = { domain = "supplier" }
feeds.supplier.columns.name = "text"
feeds.purchase.kind = "fact"
feeds.purchase.source = "purchase.csv"
feeds.purchase.mode = "full"
feeds.purchase.window = "all"
feeds.purchase.key = ["doc"]
feeds.purchase.country = { rule = "plant", column = "plant", date = "day" }
feeds.purchase.amount = { column = "amount" }
feeds.purchase.columns.doc = { domain = "document" }
feeds.purchase.columns.supplier = { references = "supplier", missing = "hold" }
feeds.purchase.columns.plant = "text"
feeds.purchase.columns.day = "date"
feeds.purchase.columns.amount = "decimal"
feeds.pos.kind = "fact"
feeds.pos.mode = "slice"
feeds.pos.slice = ["week"]
feeds.pos.key = ["week", "line"]
feeds.pos.keep = "35 days"
feeds.pos.country = "DE"
feeds.pos.amount = { column = "net" }
feeds.pos.columns.week = "date"
feeds.pos.columns.line = "integer"
feeds.pos.columns.shop = "text"
feeds.pos.columns.supplier = { references = "supplier", codes = "shop" }
feeds.pos.columns.net = "decimal"
');
INSERT INTO keybridge.objects VALUES ('keybridge', 'journal_supplier', 'TABLE', '9b63824eb33a98ae');
INSERT INTO keybridge.objects VALUES ('keybridge', 'current_supplier', 'TABLE', '33f811c3e73b3b1b');
INSERT INTO keybridge.objects VALUES ('keybridge', 'holds_supplier', 'TABLE', '2868f0e00d13e3f6');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_e5a466332bdc7c07', 'INDEX', '17fc676fd9149791');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'supplier_loaded', 'TABLE', 'c75518423473bff2');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_6cfbc288e4f2a05a', 'INDEX', '5a61cfac3ab8c40f');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'supplier_past', 'TABLE', 'ddb02668a365ee22');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_7025d1a5dc76e6fd', 'INDEX', '4135a257ffa244fc');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_f100522bcb0e789a', 'INDEX', '264d06d94133223a');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'supplier_legacy', 'TABLE', '51f24ea8740e0f8d');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_ab54db929cb9ff8c', 'INDEX', 'bb0127a73fa8d27a');
INSERT INTO keybridge.objects VALUES ('keybridge', 'journal_purchase', 'TABLE', '2b4bb02dd0ef450b');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_a1d48b9b4fb46e34', 'INDEX', '47457c9f1a421271');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_181c92adf0b9a9b2', 'INDEX', '64a7c61007d0bf91');
INSERT INTO keybridge.objects VALUES ('keybridge', 'current_purchase', 'TABLE', '477ea70c945ab272');
INSERT INTO keybridge.objects VALUES ('keybridge', 'holds_purchase', 'TABLE', '804a02fe29cd4099');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_3b2648ad9454a4f2', 'INDEX', 'ab77b43bf953f71f');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'purchase_loaded', 'TABLE', '3390f316f9c85c16');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'purchase_legacy', 'TABLE', '8b5be3a507fe4ab8');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_a3dfc8fa2e614b5a', 'INDEX', '4540b05b3c493670');
INSERT INTO keybridge.objects VALUES ('keybridge', 'journal_pos', 'TABLE', '4d542315659a0ea4');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_918b3ced8f6b0646', 'INDEX', 'c9df61327f611f04');
INSERT INTO keybridge.objects VALUES ('keybridge', 'current_pos', 'TABLE', 'b8230ea60c60b02b');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_069e9dddafc1a856', 'INDEX', 'b32815175e1ab4d6');
INSERT INTO keybridge.objects VALUES ('keybridge', 'holds_pos', 'TABLE', 'f42d6d3f09e0f7d9');
INSERT INTO keybridge.objects VALUES ('keybridge', 'by_db01a1c87329a855', 'INDEX', '77c6eb7f9d84f81b');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'pos_loaded', 'TABLE', '99fd234528243206');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'pos_legacy', 'TABLE', '1ca6d196b6f52aec');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'by_83bbb62d7e7eb6a3', 'INDEX', 'c7c3cc1fd65b1b8a');
INSERT INTO keybridge.objects VALUES ('ref', 'countries', 'VIEW', '53b5cf1dd2d27676');
INSERT INTO keybridge.objects VALUES ('ref', 'rules', 'VIEW', '494c88c4c87330b4');
INSERT INTO keybridge.objects VALUES ('ref', 'mappings', 'VIEW', 'aacecb66ddf33a11');
INSERT INTO keybridge.objects VALUES ('ref', 'ranges', 'VIEW', 'ea4e21c1a19bc721');
INSERT INTO keybridge.objects VALUES ('ref', 'codes', 'VIEW', 'fbd8bea1fa864b62');
INSERT INTO keybridge.objects VALUES ('dwh', 'supplier', 'VIEW', '87db21cbdc5f9bde');
INSERT INTO keybridge.objects VALUES ('dwh', 'supplier_held', 'VIEW', '437fd052db8aa2ab');
INSERT INTO keybridge.objects VALUES ('ods', 'supplier', 'VIEW', 'a88c1d1fe99c5ca5');
INSERT INTO keybridge.objects VALUES ('ods', 'supplier_by_country', 'VIEW', '0918eaf3610a3d75');
INSERT INTO keybridge.objects VALUES ('dwh', 'supplier_versions', 'VIEW', '053bdd11ad8364ff');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'supplier', 'VIEW', '87db21cbdc5f9bde');
INSERT INTO keybridge.objects VALUES ('dwh', 'purchase', 'VIEW', '9f9c574ac844ada5');
INSERT INTO keybridge.objects VALUES ('dwh', 'purchase_held', 'VIEW', '43f7ccede093139f');
INSERT INTO keybridge.objects VALUES ('ods', 'purchase', 'VIEW', '8461f712ba866750');
INSERT INTO keybridge.objects VALUES ('ods', 'purchase_by_country', 'VIEW', '6ccfadc00cec2911');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'purchase', 'VIEW', '9f9c574ac844ada5');
INSERT INTO keybridge.objects VALUES ('dwh', 'pos', 'VIEW', 'd86777ac72fd491a');
INSERT INTO keybridge.objects VALUES ('dwh', 'pos_held', 'VIEW', '9ce21ffd60af6a31');
INSERT INTO keybridge.objects VALUES ('ods', 'pos', 'VIEW', 'b302ccff73654c96');
INSERT INTO keybridge.objects VALUES ('ods', 'pos_by_country', 'VIEW', 'ce66e69f21722ecf');
INSERT INTO keybridge.objects VALUES ('dwh_de', 'pos', 'VIEW', 'd86777ac72fd491a');
INSERT INTO keybridge.purges VALUES ('pos', 2);
INSERT INTO keybridge.revision VALUES (17);
INSERT INTO keybridge.run_coverage VALUES (1, '{"extent":"all","idle":{}}');
INSERT INTO keybridge.run_coverage VALUES (2, '{"extent":{"slices":{"loaded":["2020-01-06"],"passed_over":[]}},"idle":{}}');
INSERT INTO keybridge.run_coverage VALUES (3, '{"extent":{"slices":{"loaded":["2020-01-13"],"passed_over":[]}},"idle":{}}');
INSERT INTO keybridge.run_coverage VALUES (4, '{"extent":{"slices":{"loaded":["2020-01-20"],"passed_over":[]}},"idle":{}}');
INSERT INTO keybridge.run_coverage VALUES (5, '{"extent":"all","idle":{}}');
INSERT INTO keybridge.run_files VALUES (1, 1, 'supplier', 'extract.csv', 'extract.csv', 'ff1f3f1a2eb67ac90dd82825613cd43f', '2026-02-01 14:01:12.778729', 1, '6b2f92f12473a2e3513f4918e54faa7e', 2, '1', '["id","name"]', 0, '');
INSERT INTO keybridge.run_files VALUES (2, 1, 'pos', 'extract.csv', 'extract.csv', '6999ec81918b91a38b64f46237258c75', '2026-02-01 14:01:13.078729', 1, 'a08b180ad7982e692cd9084d263264f8', 1, '1', '["week","line","shop","supplier","net"]', 0, '');
INSERT INTO keybridge.run_files VALUES (3, 1, 'pos', 'extract.csv', 'extract.csv', 'e66a79eb9f1b6b13c01302dfbf770e29', '2026-02-01 14:01:13.242729', 1, 'cf73da9f3c018afc14c6b5ac4a21a32a', 2, '1', '["week","line","shop","supplier","net"]', 0, '');
INSERT INTO keybridge.run_files VALUES (4, 1, 'pos', 'extract.csv', 'extract.csv', 'cb7beb7f232abe570b4597a686a4922a', '2026-02-01 14:01:13.446729', 1, 'fd0240da011bc5c2bb414cc7b6b65f82', 1, '1', '["week","line","shop","supplier","net"]', 1, '');
INSERT INTO keybridge.run_files VALUES (5, 1, 'supplier', 'extract.csv', 'extract.csv', 'ff1f3f1a2eb67ac90dd82825613cd43f', '2026-02-01 14:01:13.81473', 1, '579ec6f34c5c19366689f49307241b22', 2, '1', '["id","name"]', 0, '');
INSERT INTO keybridge.runs VALUES (1, 'supplier', 'loaded', '2020-01-01 00:00:00', 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, '0.1', 'fixture', 'extract.csv', 'text, UTF-8, separator ",", header on line 1', '', '', '{"files":["./extract.csv"],"as_of":"2020-01-01 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge.runs VALUES (2, 'pos', 'loaded', '2020-01-07 00:00:00', 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, '0.0', 'fixture', 'extract.csv', 'text, UTF-8, separator ",", header on line 1', '', '', '{"files":["./extract.csv"],"as_of":"2020-01-07 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge.runs VALUES (3, 'pos', 'loaded', '2026-02-01 14:01:13.345722', 2, 2, 0, 0, 0, 0, 0, 0, 0, 1, '0.1', 'fixture', 'extract.csv', 'text, UTF-8, separator ",", header on line 1', '', '', '{"files":["./extract.csv"],"as_of":null,"window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge.runs VALUES (4, 'pos', 'undone', '2026-02-01 14:01:13.504101', 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, '0.1', 'fixture', 'extract.csv', 'text, UTF-8, separator ",", header on line 1', '', '', '{"files":["./extract.csv"],"as_of":null,"window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge.runs VALUES (5, 'supplier', 'loaded', '2026-02-01 14:01:13.896325', 2, 0, 0, 0, 2, 0, 0, 0, 0, 0, '0.0', 'fixture', 'extract.csv', 'text, UTF-8, separator ",", header on line 1', '', '', '{"files":["./extract.csv"],"as_of":null,"window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge.slices VALUES ('pos2020-01-06', 2, 'extract.csv', '2026-02-01 14:01:13.078729');
INSERT INTO keybridge.slices VALUES ('pos2020-01-13', 3, 'extract.csv', '2026-02-01 14:01:13.242729');
ALTER TABLE ONLY dwh_de.pos_loaded
    ADD CONSTRAINT key_5f3158e715aa0770 PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.supplier_past
    ADD CONSTRAINT key_7b2606358155b390 PRIMARY KEY (_valid_to, _source_key);
ALTER TABLE ONLY dwh_de.supplier_loaded
    ADD CONSTRAINT key_ce1d19290c81195c PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.pos_legacy
    ADD CONSTRAINT pos_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.purchase_legacy
    ADD CONSTRAINT purchase_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY dwh_de.supplier_legacy
    ADD CONSTRAINT supplier_legacy_pkey PRIMARY KEY (_source_key);
ALTER TABLE ONLY keybridge.adoptions
    ADD CONSTRAINT adoptions_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.change_rows
    ADD CONSTRAINT change_rows_pkey PRIMARY KEY (change, "position");
ALTER TABLE ONLY keybridge.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (change);
ALTER TABLE ONLY keybridge.codes
    ADD CONSTRAINT codes_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (revision);
ALTER TABLE ONLY keybridge.countries
    ADD CONSTRAINT countries_pkey PRIMARY KEY (country);
ALTER TABLE ONLY keybridge.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (address, country);
ALTER TABLE ONLY keybridge.emptied_cells
    ADD CONSTRAINT emptied_cells_pkey PRIMARY KEY (address, column_name, run);
ALTER TABLE ONLY keybridge.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (feed, country, record);
ALTER TABLE ONLY keybridge.held_notes
    ADD CONSTRAINT held_notes_pkey PRIMARY KEY (address);
ALTER TABLE ONLY keybridge.held_totals
    ADD CONSTRAINT held_totals_pkey PRIMARY KEY (address, subject, currency, since);
ALTER TABLE ONLY keybridge.historic_ids
    ADD CONSTRAINT historic_ids_pkey PRIMARY KEY (address, year, origin);
ALTER TABLE ONLY keybridge.current_pos
    ADD CONSTRAINT key_714c702d2cba2e8e PRIMARY KEY (_source_key);
ALTER TABLE ONLY keybridge.journal_supplier
    ADD CONSTRAINT key_80a27978f8089e2d PRIMARY KEY (_run, _source_key);
ALTER TABLE ONLY keybridge.current_supplier
    ADD CONSTRAINT key_ca01490910718e51 PRIMARY KEY (_source_key);
ALTER TABLE ONLY keybridge.journal_pos
    ADD CONSTRAINT key_d68befb5d9649ba4 PRIMARY KEY (_run, _source_key);
ALTER TABLE ONLY keybridge.holds_supplier
    ADD CONSTRAINT key_f66b61f1d02de65a PRIMARY KEY (_source_key, country, "position");
ALTER TABLE ONLY keybridge.holds_pos
    ADD CONSTRAINT key_fbd32da71afeddd6 PRIMARY KEY (_source_key, country, "position");
ALTER TABLE ONLY keybridge.known_lines
    ADD CONSTRAINT known_lines_pkey PRIMARY KEY (feed, kind, "position");
ALTER TABLE ONLY keybridge.mappings
    ADD CONSTRAINT mappings_pkey PRIMARY KEY (new_address, year, old_address);
ALTER TABLE ONLY keybridge.mends
    ADD CONSTRAINT mends_pkey PRIMARY KEY (address, column_name, run);
ALTER TABLE ONLY keybridge.meta
    ADD CONSTRAINT meta_pkey PRIMARY KEY (name);
ALTER TABLE ONLY keybridge.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (schema_name, name);
ALTER TABLE ONLY keybridge.purges
    ADD CONSTRAINT purges_pkey PRIMARY KEY (feed);
ALTER TABLE ONLY keybridge.ranges
    ADD CONSTRAINT ranges_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (domain, country, year, old_id, new_id);
ALTER TABLE ONLY keybridge.reject_lines
    ADD CONSTRAINT reject_lines_pkey PRIMARY KEY (run, "position");
ALTER TABLE ONLY keybridge.rejects
    ADD CONSTRAINT rejects_pkey PRIMARY KEY (run, "position");
ALTER TABLE ONLY keybridge.revision
    ADD CONSTRAINT revision_pkey PRIMARY KEY (revision);
ALTER TABLE ONLY keybridge.routing_values
    ADD CONSTRAINT routing_values_pkey PRIMARY KEY (address, spelling);
ALTER TABLE ONLY keybridge.rules
    ADD CONSTRAINT rules_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY keybridge.run_coverage
    ADD CONSTRAINT run_coverage_pkey PRIMARY KEY (run);
ALTER TABLE ONLY keybridge.run_files
    ADD CONSTRAINT run_files_pkey PRIMARY KEY (run, "position");
ALTER TABLE ONLY keybridge.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (run);
ALTER TABLE ONLY keybridge.slices
    ADD CONSTRAINT slices_pkey PRIMARY KEY (address, run);
ALTER TABLE ONLY keybridge.stand_ins
    ADD CONSTRAINT stand_ins_pkey PRIMARY KEY (address);
ALTER TABLE ONLY keybridge.stretches
    ADD CONSTRAINT stretches_pkey PRIMARY KEY (address);
ALTER TABLE ONLY keybridge.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (address);
CREATE INDEX by_6cfbc288e4f2a05a ON dwh_de.supplier_loaded USING btree (id);
CREATE INDEX by_7025d1a5dc76e6fd ON dwh_de.supplier_past USING btree (_source_key);
CREATE INDEX by_83bbb62d7e7eb6a3 ON dwh_de.pos_legacy USING btree (week, line);
CREATE INDEX by_a3dfc8fa2e614b5a ON dwh_de.purchase_legacy USING btree (doc);
CREATE INDEX by_ab54db929cb9ff8c ON dwh_de.supplier_legacy USING btree (id);
CREATE INDEX by_f100522bcb0e789a ON dwh_de.supplier_past USING btree (id);
CREATE INDEX by_069e9dddafc1a856 ON keybridge.current_pos USING btree (_slice);
CREATE INDEX by_918b3ced8f6b0646 ON keybridge.journal_pos USING btree (supplier);
CREATE INDEX by_db01a1c87329a855 ON keybridge.holds_pos USING btree (value, country, _source_key);
CREATE INDEX by_e5a466332bdc7c07 ON keybridge.holds_supplier USING btree (value, country, _source_key);
CREATE INDEX codes_by_id ON keybridge.codes USING btree (id_address);
CREATE UNIQUE INDEX mappings_by_old_id ON keybridge.mappings USING btree (old_id, domain, country, year);
CREATE UNIQUE INDEX mappings_by_target ON keybridge.mappings USING btree (old_address, year);
CREATE INDEX rejects_by_key ON keybridge.rejects USING btree (address);
CREATE INDEX rejects_discarded ON keybridge.rejects USING btree (feed) WHERE (discarded = 1);
CREATE INDEX run_files_by_content ON keybridge.run_files USING btree (content_hash);
CREATE INDEX run_files_by_feed ON keybridge.run_files USING btree (feed, run);
CREATE INDEX run_files_by_layout ON keybridge.run_files USING btree (feed, layout, run);
CREATE INDEX run_files_by_name ON keybridge.run_files USING btree (name, feed, run);
CREATE INDEX run_files_by_rows ON keybridge.run_files USING btree (rows_hash);
CREATE INDEX run_files_by_shape ON keybridge.run_files USING btree (name_shape, feed, run);
CREATE INDEX run_files_delivered ON keybridge.run_files USING btree (feed, run) WHERE (is_delivery = 1);
CREATE INDEX runs_by_feed ON keybridge.runs USING btree (feed, run);
CREATE INDEX slices_by_run ON keybridge.slices USING btree (run);
CREATE INDEX stand_ins_by_feed ON keybridge.stand_ins USING btree (feed, country);
