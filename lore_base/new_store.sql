-- Written by tests/lore_base/test_new_store.py.
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);

CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "auth_user_groups" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "auth_user_user_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");

CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");

CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");

CREATE UNIQUE INDEX "auth_user_groups_user_id_group_id_94350c0c_uniq" ON "auth_user_groups" ("user_id", "group_id");

CREATE INDEX "auth_user_groups_user_id_6a12ed8b" ON "auth_user_groups" ("user_id");

CREATE INDEX "auth_user_groups_group_id_97559544" ON "auth_user_groups" ("group_id");

CREATE UNIQUE INDEX "auth_user_user_permissions_user_id_permission_id_14a6b632_uniq" ON "auth_user_user_permissions" ("user_id", "permission_id");

CREATE INDEX "auth_user_user_permissions_user_id_a95ead1b" ON "auth_user_user_permissions" ("user_id");

CREATE INDEX "auth_user_user_permissions_permission_id_1fbb5f2c" ON "auth_user_user_permissions" ("permission_id");

CREATE TABLE "django_admin_log" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "object_id" text NULL, "object_repr" varchar(200) NOT NULL, "action_flag" smallint unsigned NOT NULL CHECK ("action_flag" >= 0), "change_message" text NOT NULL, "content_type_id" integer NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "action_time" datetime NOT NULL);

CREATE INDEX "django_admin_log_content_type_id_c4bce8eb" ON "django_admin_log" ("content_type_id");

CREATE INDEX "django_admin_log_user_id_c564eba6" ON "django_admin_log" ("user_id");

CREATE TABLE "passage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "line" integer NOT NULL, "visibility" varchar(32) NOT NULL, "added_in" integer NOT NULL, "removed_in" integer NULL, "heading" text NOT NULL, "text" text NOT NULL, "entity_id" bigint NOT NULL REFERENCES "entity" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "source_id" bigint NOT NULL REFERENCES "source" ("id") DEFERRABLE INITIALLY DEFERRED, "known_to" text NULL, "unmarked" bool NULL);

CREATE TABLE "fact" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "line" integer NOT NULL, "visibility" varchar(32) NOT NULL, "added_in" integer NOT NULL, "removed_in" integer NULL, "key" varchar(32) NOT NULL, "relation" varchar(200) NOT NULL, "rank" smallint NOT NULL, "value" text NOT NULL, "valid_from" text NOT NULL, "valid_until" text NOT NULL, "earliest" bigint NULL, "latest" bigint NULL, "dated_at" bigint NULL, "qualifiers" text NOT NULL CHECK ((JSON_VALID("qualifiers") OR "qualifiers" IS NULL)), "confidence" real NOT NULL, "inferred" bool NOT NULL, "changed_in" integer NOT NULL, "object_id" bigint NULL REFERENCES "entity" ("id") DEFERRABLE INITIALLY DEFERRED, "subject_id" bigint NOT NULL REFERENCES "entity" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "source_id" bigint NOT NULL REFERENCES "source" ("id") DEFERRABLE INITIALLY DEFERRED, "links" text NULL CHECK ((JSON_VALID("links") OR "links" IS NULL)), "known_to" text NULL, "unmarked" bool NULL);

CREATE TABLE "attribute" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "line" integer NOT NULL, "visibility" varchar(32) NOT NULL, "added_in" integer NOT NULL, "removed_in" integer NULL, "kind" varchar(16) NOT NULL, "priority" smallint NOT NULL, "key" text NOT NULL, "folded_key" varchar(400) NOT NULL, "listed" bool NOT NULL, "folded" varchar(400) NOT NULL, "value" text NOT NULL, "entity_id" bigint NOT NULL REFERENCES "entity" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "source_id" bigint NOT NULL REFERENCES "source" ("id") DEFERRABLE INITIALLY DEFERRED, "known_to" text NULL, "unmarked" bool NULL);

CREATE TABLE "entity" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "slug" varchar(200) NOT NULL, "name" text NOT NULL, "folded" varchar(400) NOT NULL, "type" varchar(200) NOT NULL, "visibility" varchar(32) NOT NULL, "stub" bool NOT NULL, "added_in" integer NOT NULL, "removed_in" integer NULL, "changed_in" integer NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "known_to" text NULL, CONSTRAINT "entity_slug" UNIQUE ("world_id", "slug"));

CREATE INDEX "entity_name" ON "entity" ("world_id", "folded", "slug");

CREATE INDEX "entity_type" ON "entity" ("world_id", "type", "folded", "slug");

CREATE INDEX "entity_change" ON "entity" ("world_id", "changed_in");

CREATE INDEX "passage_entity" ON "passage" ("entity_id");

CREATE INDEX "passage_source" ON "passage" ("source_id");

CREATE INDEX "fact_subject" ON "fact" ("subject_id", "rank", "object_id");

CREATE INDEX "fact_object" ON "fact" ("object_id", "rank", "key");

CREATE INDEX "fact_source" ON "fact" ("source_id");

CREATE INDEX "fact_relation" ON "fact" ("world_id", "rank", "key");

CREATE INDEX "fact_change" ON "fact" ("world_id", "changed_in");

CREATE INDEX "fact_date" ON "fact" ("world_id", "dated_at") WHERE "dated_at" IS NOT NULL;

CREATE INDEX "attribute_entity" ON "attribute" ("entity_id", "kind");

CREATE INDEX "attribute_source" ON "attribute" ("source_id");

CREATE INDEX "attribute_value" ON "attribute" ("world_id", "kind", "folded");

CREATE TABLE "override" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(16) NOT NULL, "slot" text NOT NULL, "edit_says" text NOT NULL, "details" text NOT NULL CHECK ((JSON_VALID("details") OR "details" IS NULL)), "seen" text NOT NULL CHECK ((JSON_VALID("seen") OR "seen" IS NULL)), "active" bool NOT NULL, "added_in" integer NOT NULL, "changed_in" integer NOT NULL, "entity_id" bigint NOT NULL REFERENCES "entity" ("id") DEFERRABLE INITIALLY DEFERRED, "merged_into_id" bigint NULL REFERENCES "entity" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "clash" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "line" integer NOT NULL, "file_says" text NOT NULL, "status" varchar(16) NOT NULL, "detected_in" integer NOT NULL, "source_id" bigint NOT NULL REFERENCES "source" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "override_id" bigint NOT NULL REFERENCES "override" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE INDEX "override_world" ON "override" ("world_id", "active", "kind");

CREATE INDEX "clash_world" ON "clash" ("world_id", "status");

CREATE TABLE "retcon" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "revision" integer NOT NULL, "fact_key" varchar(32) NOT NULL, "replacement_key" varchar(32) NOT NULL, "reason" text NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "retcon_revision" UNIQUE ("world_id", "revision"));

CREATE INDEX "override_entity_id_96c026a8" ON "override" ("entity_id");

CREATE INDEX "override_merged_into_id_682806a0" ON "override" ("merged_into_id");

CREATE INDEX "clash_source_id_632de717" ON "clash" ("source_id");

CREATE INDEX "clash_override_id_fd60d9e2" ON "clash" ("override_id");

CREATE TABLE "lore_event" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "revision" integer NOT NULL, "at" datetime NOT NULL, "actor" text NOT NULL, "via" varchar(32) NOT NULL, "action" varchar(64) NOT NULL, "counts" text NOT NULL CHECK ((JSON_VALID("counts") OR "counts" IS NULL)), "before" text NOT NULL CHECK ((JSON_VALID("before") OR "before" IS NULL)), "after" text NOT NULL CHECK ((JSON_VALID("after") OR "after" IS NULL)), "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "stamp" varchar(32) NOT NULL, "touched" text NOT NULL CHECK ((JSON_VALID("touched") OR "touched" IS NULL)), "undoes" integer NULL, CONSTRAINT "lore_event_revision" UNIQUE ("world_id", "revision"));

CREATE INDEX "lore_event_undo" ON "lore_event" ("world_id", "revision") WHERE "undoes" IS NOT NULL;

CREATE TABLE "search_index" ("world_id" bigint NOT NULL PRIMARY KEY REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "version" integer NOT NULL);

CREATE TABLE "search_entry" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "readers" varchar(32) NOT NULL, "lines_before" integer NOT NULL, "digest" varchar(32) NOT NULL, "terms" text NOT NULL, "links" text NOT NULL, "text" text NOT NULL, "passage_id" bigint NOT NULL REFERENCES "passage" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "known_to" text NULL, "unless" text NULL);

CREATE TABLE "search_term" ("term" varchar(100) NOT NULL, "gm_count" bigint NOT NULL, "player_count" bigint NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, PRIMARY KEY ("world_id", "term"));

CREATE VIRTUAL TABLE search_fts USING
        fts5(words, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'");

CREATE TRIGGER search_entry_added AFTER INSERT ON search_entry BEGIN
        INSERT INTO search_fts (rowid, words) VALUES (new.id, replace(' ' || trim(new.terms || ' ' || new.links),
    ' ', ' ' || CAST(new.world_id AS text) || '_')); END;

CREATE TRIGGER search_entry_removed AFTER DELETE ON search_entry BEGIN
        INSERT INTO search_fts (search_fts, rowid, words)
        VALUES ('delete', old.id, replace(' ' || trim(old.terms || ' ' || old.links),
    ' ', ' ' || CAST(old.world_id AS text) || '_')); END;

CREATE INDEX "search_entry_passage_id_e9be9507" ON "search_entry" ("passage_id");

CREATE INDEX "search_entry_world_id_548c23f8" ON "search_entry" ("world_id");

CREATE TABLE "sign_in_attempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name_digest" varchar(64) NOT NULL, "address" varchar(64) NOT NULL, "at" datetime NOT NULL);

CREATE INDEX "sign_in_attempt_name_digest_bb0bb71c" ON "sign_in_attempt" ("name_digest");

CREATE INDEX "sign_in_attempt_address_43a65d72" ON "sign_in_attempt" ("address");

CREATE INDEX "sign_in_attempt_at_8f820258" ON "sign_in_attempt" ("at");

CREATE TABLE "sign_in_link" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "digest" varchar(64) NOT NULL UNIQUE, "role" varchar(16) NOT NULL, "note" varchar(150) NOT NULL, "expires_at" datetime NOT NULL, "invited_by_id" integer NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" integer NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "characters" text NOT NULL CHECK ((JSON_VALID("characters") OR "characters" IS NULL)));

CREATE INDEX "sign_in_link_invited_by_id_0603fdb0" ON "sign_in_link" ("invited_by_id");

CREATE INDEX "sign_in_link_user_id_fb6bc123" ON "sign_in_link" ("user_id");

CREATE INDEX "sign_in_link_world_id_ec6a45a4" ON "sign_in_link" ("world_id");

CREATE TABLE "sent_form" ("digest" varchar(64) NOT NULL PRIMARY KEY, "led_to" text NOT NULL, "at" datetime NOT NULL);

CREATE INDEX "sent_form_at_91be933a" ON "sent_form" ("at");

CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);

CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");

CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);

CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");

CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");

CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);

CREATE TABLE "auth_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "is_superuser" bool NOT NULL, "username" varchar(150) NOT NULL UNIQUE, "last_name" varchar(150) NOT NULL, "email" varchar(254) NOT NULL, "is_staff" bool NOT NULL, "is_active" bool NOT NULL, "date_joined" datetime NOT NULL, "first_name" varchar(150) NOT NULL);

CREATE TABLE "check_run" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "trigger" varchar(16) NOT NULL, "actor" text NOT NULL, "revision" integer NOT NULL, "started_at" datetime NOT NULL, "finished_at" datetime NOT NULL, "opened" integer NOT NULL, "resolved" integer NOT NULL, "still_open" integer NOT NULL, "failures" integer NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "involvement" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "entity_id" bigint NOT NULL REFERENCES "entity" ("id") DEFERRABLE INITIALLY DEFERRED, "violation_id" bigint NOT NULL REFERENCES "violation" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "rule_failure" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "rule_id" varchar(200) NOT NULL, "unit" varchar(64) NOT NULL, "message" text NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE INDEX "check_run_world_id_19721c12" ON "check_run" ("world_id");

CREATE INDEX "involvement_entity_id_3ebca957" ON "involvement" ("entity_id");

CREATE INDEX "involvement_violation_id_89176c44" ON "involvement" ("violation_id");

CREATE INDEX "rule_failure_unit" ON "rule_failure" ("world_id", "unit");

CREATE TABLE "violation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "rule_id" varchar(200) NOT NULL, "label" varchar(32) NOT NULL, "severity" varchar(8) NOT NULL, "status" varchar(16) NOT NULL, "details" text NOT NULL, "entity_ids" text NOT NULL CHECK ((JSON_VALID("entity_ids") OR "entity_ids" IS NULL)), "fact_ids" text NOT NULL CHECK ((JSON_VALID("fact_ids") OR "fact_ids" IS NULL)), "unit" varchar(64) NOT NULL, "detected_at" datetime NOT NULL, "changed_at" datetime NOT NULL, "accepted_by" text NOT NULL, "note" text NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "attribute_pks" text NOT NULL CHECK ((JSON_VALID("attribute_pks") OR "attribute_pks" IS NULL)), "cited" text NOT NULL CHECK ((JSON_VALID("cited") OR "cited" IS NULL)), CONSTRAINT "violation_key" UNIQUE ("world_id", "key"));

CREATE INDEX "violation_listing" ON "violation" ("world_id", "status", "label", "severity", "id");

CREATE INDEX "violation_unit" ON "violation" ("world_id", "unit");

CREATE INDEX "violation_change" ON "violation" ("world_id", "changed_at");

CREATE TABLE "template_refusal" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "origin" varchar(16) NOT NULL, "key" varchar(200) NOT NULL, "path" text NOT NULL, "line" integer NOT NULL, "message" text NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "template_offer" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "origin" varchar(16) NOT NULL, "key" varchar(200) NOT NULL, "folder" text NOT NULL, "path" text NOT NULL, "text" text NOT NULL, "earlier_text" text NOT NULL, "changed_at" datetime NOT NULL, "world_id" bigint NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "template_offer_key" UNIQUE ("world_id", "origin", "key"));

CREATE TABLE "template_version" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "type" varchar(200) NOT NULL, "number" integer NOT NULL, "origin" varchar(16) NOT NULL, "key" varchar(200) NOT NULL, "path" text NOT NULL, "actor" text NOT NULL, "at" datetime NOT NULL, "added_in" integer NOT NULL, "removed_in" integer NULL, "text" text NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "template_number" UNIQUE ("world_id", "type", "number"));

CREATE INDEX "template_refusal_world_id_6e25806d" ON "template_refusal" ("world_id");

CREATE UNIQUE INDEX "template_offer_in_folder" ON "template_offer" ("key") WHERE "world_id" IS NULL;

CREATE INDEX "template_offer_world_id_d3140ba1" ON "template_offer" ("world_id");

CREATE INDEX "template_version_world_id_16a707d9" ON "template_version" ("world_id");

CREATE TABLE "synced_file" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "source_key" varchar(32) NOT NULL, "path" text NOT NULL, "size" bigint NOT NULL, "modified" bigint NOT NULL, "digest" varchar(32) NOT NULL, "signature" varchar(32) NOT NULL, "hints" text NOT NULL, "offers" text NOT NULL, "wants" text NOT NULL, "joins" bool NOT NULL, "identities" text NOT NULL CHECK ((JSON_VALID("identities") OR "identities" IS NULL)), "problems" text NULL CHECK ((JSON_VALID("problems") OR "problems" IS NULL)), "root_id" bigint NOT NULL REFERENCES "root" ("id") DEFERRABLE INITIALLY DEFERRED, "calendar" text NULL CHECK ((JSON_VALID("calendar") OR "calendar" IS NULL)), "file_text" text NULL);

CREATE INDEX "synced_file_root_id_86d4d742" ON "synced_file" ("root_id");

CREATE TABLE "upload" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content" BLOB NOT NULL, "job_id" bigint NOT NULL UNIQUE REFERENCES "job" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "root" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "location" text NOT NULL, "config_path" text NOT NULL, "config_text" text NOT NULL, "reader_version" integer NOT NULL, "generation" integer NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "undone" bool NOT NULL);

CREATE INDEX "root_world_id_e2565edf" ON "root" ("world_id");

CREATE TABLE "sync_record" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "revision" integer NOT NULL, "root_pk" bigint NOT NULL, "place_before" text NULL CHECK ((JSON_VALID("place_before") OR "place_before" IS NULL)), "place_after" text NULL CHECK ((JSON_VALID("place_after") OR "place_after" IS NULL)), "source_keys" text NOT NULL CHECK ((JSON_VALID("source_keys") OR "source_keys" IS NULL)), "files_before" text NOT NULL CHECK ((JSON_VALID("files_before") OR "files_before" IS NULL)), "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "sync_record_revision" UNIQUE ("world_id", "revision"));

CREATE INDEX "synced_file_key" ON "synced_file" ("root_id", "source_key");

CREATE INDEX "synced_file_calendar" ON "synced_file" ("root_id") WHERE "calendar" IS NOT NULL;

CREATE INDEX "synced_file_hints" ON "synced_file" ("root_id", (substr("hints", 1, 400)));

CREATE TABLE search_vector (
    id integer PRIMARY KEY AUTOINCREMENT, model varchar(32) NOT NULL, digest varchar(32) NOT NULL, vector blob NOT NULL,
    UNIQUE (digest, model));

CREATE TABLE "tool_write" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "status" varchar(16) NOT NULL, "actor" text NOT NULL, "caller_key" varchar(200) NOT NULL, "idempotency_key" varchar(200) NOT NULL, "tool" varchar(200) NOT NULL, "arguments" text NOT NULL CHECK ((JSON_VALID("arguments") OR "arguments" IS NULL)), "result" text NOT NULL CHECK ((JSON_VALID("result") OR "result" IS NULL)), "at" datetime NOT NULL, "decided_by" text NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "evidence" text NULL CHECK ((JSON_VALID("evidence") OR "evidence" IS NULL)), "fact_key" varchar(32) NOT NULL);

CREATE UNIQUE INDEX "tool_write_key" ON "tool_write" ("world_id", "caller_key", "idempotency_key") WHERE NOT ("idempotency_key" = '');

CREATE INDEX "tool_write_status" ON "tool_write" ("world_id", "status");

CREATE INDEX "tool_write_fact" ON "tool_write" ("world_id", "fact_key");

CREATE INDEX "entity_stub" ON "entity" ("world_id") WHERE "stub";

CREATE INDEX "entity_secret" ON "entity" ("world_id") WHERE NOT ("visibility" = 'public');

CREATE INDEX "fact_secret" ON "fact" ("world_id") WHERE NOT ("visibility" = 'public');

CREATE TABLE "question" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "source_key" varchar(32) NOT NULL, "kind" varchar(16) NOT NULL, "asked_in" integer NOT NULL, "other_key" varchar(32) NOT NULL, "other_path" text NOT NULL, "text" text NOT NULL, "answered" bool NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE INDEX "question_world_id_e42d0751" ON "question" ("world_id");

CREATE TABLE "handler_listing" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(24) NOT NULL UNIQUE, "address" varchar(32) NOT NULL, "tools" text NOT NULL, "left_out" text NOT NULL CHECK ((JSON_VALID("left_out") OR "left_out" IS NULL)), "error" text NOT NULL, "checked_at" datetime NOT NULL, "stamp" varchar(32) NOT NULL);

CREATE TABLE "handler" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(24) NOT NULL UNIQUE, "url" text NOT NULL, "secret" text NOT NULL, "role" varchar(16) NOT NULL, "world" text NOT NULL, "timeout" real NOT NULL, "max_reply_kb" integer unsigned NOT NULL CHECK ("max_reply_kb" >= 0), "stamp" varchar(32) NOT NULL);

CREATE TABLE "cognee_note" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "address" varchar(32) NOT NULL, "entity" text NOT NULL, "digest" varchar(32) NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_cognee_note" UNIQUE ("world_id", "address", "entity"));

CREATE INDEX "cognee_note_world_id_b1f0d3f1" ON "cognee_note" ("world_id");

CREATE TABLE "extracted_passage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "digest" varchar(32) NOT NULL, "is_done" bool NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_extracted_passage" UNIQUE ("world_id", "digest"));

CREATE INDEX "attribute_present" ON "attribute" ("world_id") WHERE "folded_key" IN ('currentyear', 'currentdate', 'presentyear', 'presentdate', 'presentday', 'currentingameyear', 'currentingamedate', 'currentinworldyear', 'currentinworlddate', 'currentcampaignyear', 'currentcampaigndate', 'currentgameyear', 'currentgamedate', 'campaignyear', 'campaigndate', 'aktuellesjahr', 'annéeactuelle', 'añoactual');

CREATE TABLE "source" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "kind" varchar(16) NOT NULL, "path" text NOT NULL, "added_in" integer NOT NULL, "removed_in" integer NULL, "text" text NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "prose_size" integer NOT NULL, "unread" bool NOT NULL, CONSTRAINT "source_key" UNIQUE ("world_id", "key"));

CREATE INDEX "source_unread" ON "source" ("world_id") WHERE "unread";

CREATE INDEX "source_path" ON "source" ("path", "world_id");

CREATE TABLE "active_context" ("caller_key" varchar(64) NOT NULL PRIMARY KEY, "world_id" text NOT NULL, "at_time" text NOT NULL, "audience" varchar(32) NOT NULL, "character_id" text NOT NULL);

CREATE TABLE "member" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "role" varchar(16) NOT NULL, "added_at" datetime NOT NULL, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "characters" text NOT NULL CHECK ((JSON_VALID("characters") OR "characters" IS NULL)), CONSTRAINT "member_user" UNIQUE ("world_id", "user_id"));

CREATE INDEX "member_user_id_4d954c77" ON "member" ("user_id");

CREATE TABLE "revocation" ("id" char(32) NOT NULL PRIMARY KEY, "at" datetime NOT NULL, "token" varchar(16) NOT NULL, "world" text NOT NULL, "member" varchar(150) NOT NULL, "role" varchar(16) NOT NULL, "character" text NOT NULL);

CREATE TABLE "setting" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "slug" varchar(200) NOT NULL UNIQUE, "name" text NOT NULL, "is_demo" bool NOT NULL, "revision" integer NOT NULL, "stamp" varchar(32) NOT NULL, "calendar" text NOT NULL CHECK ((JSON_VALID("calendar") OR "calendar" IS NULL)), "ontology" text NOT NULL CHECK ((JSON_VALID("ontology") OR "ontology" IS NULL)), "latest_public_date" text NOT NULL, "sharing" text NOT NULL CHECK ((JSON_VALID("sharing") OR "sharing" IS NULL)), "reveal_basis" text NULL CHECK ((JSON_VALID("reveal_basis") OR "reveal_basis" IS NULL)), "clock" text NOT NULL CHECK ((JSON_VALID("clock") OR "clock" IS NULL)));

CREATE TABLE "image" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "root_pk" bigint NULL, "path" text NOT NULL, "folded" varchar(400) NOT NULL, "digest" varchar(32) NOT NULL, "media_type" varchar(32) NOT NULL, "width" integer NOT NULL, "height" integer NOT NULL, "size" bigint NOT NULL, "modified" bigint NOT NULL, "added_in" integer NOT NULL, "removed_in" integer NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "image_part" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "digest" varchar(32) NOT NULL, "number" integer NOT NULL, "content" BLOB NOT NULL, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "image_part_place" UNIQUE ("world_id", "digest", "number"));

CREATE INDEX "image_name" ON "image" ("world_id", "folded");

CREATE TABLE "token" ("id" varchar(16) NOT NULL PRIMARY KEY, "digest" varchar(64) NOT NULL UNIQUE, "name" varchar(150) NOT NULL, "role" varchar(16) NOT NULL, "proposes" bool NOT NULL, "created_at" datetime NOT NULL, "revoked_at" datetime NULL, "member_id" bigint NULL REFERENCES "member" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "maker" varchar(64) NOT NULL, "characters" text NOT NULL CHECK ((JSON_VALID("characters") OR "characters" IS NULL)), "expires_at" datetime NULL, "resource" text NOT NULL);

CREATE INDEX "token_member_id_0f7abd2c" ON "token" ("member_id");

CREATE INDEX "token_world_id_03ef44f0" ON "token" ("world_id");

CREATE TABLE "job" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "public_id" varchar(32) NOT NULL UNIQUE, "world_id" varchar(200) NOT NULL, "kind" varchar(64) NOT NULL, "arguments" text NOT NULL CHECK ((JSON_VALID("arguments") OR "arguments" IS NULL)), "night" date NULL, "actor" text NOT NULL, "via" varchar(32) NOT NULL, "role" varchar(16) NOT NULL, "state" varchar(16) NOT NULL, "progress" text NOT NULL CHECK ((JSON_VALID("progress") OR "progress" IS NULL)), "result" text NULL CHECK ((JSON_VALID("result") OR "result" IS NULL)), "error" text NOT NULL, "attempts" integer NOT NULL, "created_at" datetime NOT NULL, "started_at" datetime NULL, "finished_at" datetime NULL, "lane" varchar(200) NOT NULL, CONSTRAINT "job_once_a_night" UNIQUE ("kind", "night"));

CREATE INDEX "job_unfinished" ON "job" ("id") WHERE "finished_at" IS NULL;

CREATE TABLE "search_field" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "readers" varchar(32) NOT NULL, "terms" text NOT NULL, "links" text NOT NULL, "entity_id" bigint NOT NULL REFERENCES "entity" ("id") DEFERRABLE INITIALLY DEFERRED, "world_id" bigint NOT NULL REFERENCES "setting" ("id") DEFERRABLE INITIALLY DEFERRED, "known_to" text NULL, "unless" text NULL);

CREATE VIRTUAL TABLE search_field_fts USING
        fts5(words, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'");

CREATE TRIGGER search_field_added AFTER INSERT ON search_field BEGIN
        INSERT INTO search_field_fts (rowid, words) VALUES (new.id, replace(' ' || trim(new.terms || ' ' || new.links),
    ' ', ' ' || CAST(new.world_id AS text) || '_')); END;

CREATE TRIGGER search_field_removed AFTER DELETE ON search_field BEGIN
        INSERT INTO search_field_fts (search_field_fts, rowid, words)
        VALUES ('delete', old.id, replace(' ' || trim(old.terms || ' ' || old.links),
    ' ', ' ' || CAST(old.world_id AS text) || '_')); END;

CREATE INDEX "search_field_entity_id_2f880aa3" ON "search_field" ("entity_id");

CREATE INDEX "search_field_world_id_e1fc553c" ON "search_field" ("world_id");

CREATE INDEX "search_entry_told" ON "search_entry" ("world_id") WHERE ("known_to" IS NOT NULL OR "unless" IS NOT NULL);

CREATE TABLE "oauth2_provider_application" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "client_id" varchar(255) NOT NULL UNIQUE, "redirect_uris" text NOT NULL, "post_logout_redirect_uris" text NOT NULL, "client_type" varchar(32) NOT NULL, "authorization_grant_type" varchar(44) NOT NULL, "client_secret" varchar(255) NOT NULL, "hash_client_secret" bool NOT NULL, "name" varchar(255) NOT NULL, "skip_authorization" bool NOT NULL, "created" datetime NOT NULL, "updated" datetime NOT NULL, "algorithm" varchar(5) NOT NULL, "allowed_origins" text NOT NULL, "registration_source" varchar(32) NOT NULL, "cimd_expires_at" datetime NULL, "user_id" integer NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "oauth2_provider_grant" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "code" varchar(255) NOT NULL UNIQUE, "expires" datetime NOT NULL, "redirect_uri" text NOT NULL, "scope" text NOT NULL, "created" datetime NOT NULL, "updated" datetime NOT NULL, "code_challenge" varchar(128) NOT NULL, "code_challenge_method" varchar(10) NOT NULL, "nonce" varchar(255) NOT NULL, "claims" text NOT NULL, "resource" text NOT NULL CHECK ((JSON_VALID("resource") OR "resource" IS NULL)), "application_id" bigint NOT NULL REFERENCES "oauth2_provider_application" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "oauth2_provider_idtoken" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "jti" char(32) NOT NULL UNIQUE, "expires" datetime NOT NULL, "scope" text NOT NULL, "created" datetime NOT NULL, "updated" datetime NOT NULL, "application_id" bigint NULL REFERENCES "oauth2_provider_application" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" integer NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "oauth2_provider_refreshtoken" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "token" text NOT NULL, "token_checksum" varchar(64) NOT NULL, "token_family" char(32) NULL, "resource" text NOT NULL CHECK ((JSON_VALID("resource") OR "resource" IS NULL)), "created" datetime NOT NULL, "updated" datetime NOT NULL, "revoked" datetime NULL, "access_token_id" bigint NULL UNIQUE REFERENCES "oauth2_provider_accesstoken" ("id") DEFERRABLE INITIALLY DEFERRED, "application_id" bigint NOT NULL REFERENCES "oauth2_provider_application" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE TABLE "oauth2_provider_accesstoken" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "token" text NOT NULL, "token_checksum" varchar(64) NOT NULL UNIQUE, "expires" datetime NOT NULL, "scope" text NOT NULL, "resource" text NOT NULL CHECK ((JSON_VALID("resource") OR "resource" IS NULL)), "created" datetime NOT NULL, "updated" datetime NOT NULL, "user_id" integer NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "application_id" bigint NULL REFERENCES "oauth2_provider_application" ("id") DEFERRABLE INITIALLY DEFERRED, "id_token_id" bigint NULL UNIQUE REFERENCES "oauth2_provider_idtoken" ("id") DEFERRABLE INITIALLY DEFERRED, "source_refresh_token_id" bigint NULL UNIQUE REFERENCES "oauth2_provider_refreshtoken" ("id") DEFERRABLE INITIALLY DEFERRED);

CREATE INDEX "oauth2_provider_application_client_secret_53133678" ON "oauth2_provider_application" ("client_secret");

CREATE INDEX "oauth2_provider_application_user_id_79829054" ON "oauth2_provider_application" ("user_id");

CREATE INDEX "oauth2_provider_grant_application_id_81923564" ON "oauth2_provider_grant" ("application_id");

CREATE INDEX "oauth2_provider_grant_user_id_e8f62af8" ON "oauth2_provider_grant" ("user_id");

CREATE INDEX "oauth2_provider_idtoken_application_id_08c5ff4f" ON "oauth2_provider_idtoken" ("application_id");

CREATE INDEX "oauth2_provider_idtoken_user_id_dd512b59" ON "oauth2_provider_idtoken" ("user_id");

CREATE INDEX "oauth2_provider_refreshtoken_application_id_2d1c311b" ON "oauth2_provider_refreshtoken" ("application_id");

CREATE INDEX "oauth2_provider_refreshtoken_user_id_da837fce" ON "oauth2_provider_refreshtoken" ("user_id");

CREATE INDEX "oauth2_provider_accesstoken_user_id_6e4c9a65" ON "oauth2_provider_accesstoken" ("user_id");

CREATE INDEX "oauth2_provider_accesstoken_application_id_b22886e1" ON "oauth2_provider_accesstoken" ("application_id");

CREATE TABLE "oauth2_provider_devicegrant" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "device_code" varchar(100) NOT NULL, "user_code" varchar(100) NOT NULL, "scope" text NOT NULL, "interval" integer NOT NULL, "expires" datetime NOT NULL, "status" varchar(64) NOT NULL, "client_id" varchar(100) NOT NULL, "last_checked" datetime NOT NULL, "user_id" integer NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "oauth2_provider_devicegrant_unique_device_code" UNIQUE ("device_code"));

CREATE INDEX "oauth2_prov_token_f_996e8a_idx" ON "oauth2_provider_refreshtoken" ("token_family");

CREATE UNIQUE INDEX "oauth2_provider_refreshtoken_token_checksum_revoked_46c81d1d_uniq" ON "oauth2_provider_refreshtoken" ("token_checksum", "revoked");

CREATE INDEX "oauth2_provider_devicegrant_client_id_229dd06d" ON "oauth2_provider_devicegrant" ("client_id");

CREATE INDEX "oauth2_provider_devicegrant_user_id_1cec5156" ON "oauth2_provider_devicegrant" ("user_id");

CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);

CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");

INSERT INTO django_migrations (app, name, applied) VALUES
('admin', '0001_initial', CURRENT_TIMESTAMP),
('admin', '0002_logentry_remove_auto_add', CURRENT_TIMESTAMP),
('admin', '0003_logentry_add_action_flag_choices', CURRENT_TIMESTAMP),
('admin_ui', '0001_signing_in', CURRENT_TIMESTAMP),
('admin_ui', '0002_characters', CURRENT_TIMESTAMP),
('admin_ui', '0003_sent_forms', CURRENT_TIMESTAMP),
('auth', '0001_initial', CURRENT_TIMESTAMP),
('auth', '0002_alter_permission_name_max_length', CURRENT_TIMESTAMP),
('auth', '0003_alter_user_email_max_length', CURRENT_TIMESTAMP),
('auth', '0004_alter_user_username_opts', CURRENT_TIMESTAMP),
('auth', '0005_alter_user_last_login_null', CURRENT_TIMESTAMP),
('auth', '0006_require_contenttypes_0002', CURRENT_TIMESTAMP),
('auth', '0007_alter_validators_add_error_messages', CURRENT_TIMESTAMP),
('auth', '0008_alter_user_username_max_length', CURRENT_TIMESTAMP),
('auth', '0009_alter_user_last_name_max_length', CURRENT_TIMESTAMP),
('auth', '0010_alter_group_name_max_length', CURRENT_TIMESTAMP),
('auth', '0011_update_proxy_permissions', CURRENT_TIMESTAMP),
('auth', '0012_alter_user_first_name_max_length', CURRENT_TIMESTAMP),
('consistency', '0001_initial', CURRENT_TIMESTAMP),
('consistency', '0002_violation_attributes', CURRENT_TIMESTAMP),
('consistency', '0003_violation_cited', CURRENT_TIMESTAMP),
('contenttypes', '0001_initial', CURRENT_TIMESTAMP),
('contenttypes', '0002_remove_content_type_name', CURRENT_TIMESTAMP),
('entities', '0001_initial', CURRENT_TIMESTAMP),
('entities', '0002_event_stamp', CURRENT_TIMESTAMP),
('entities', '0003_jobs', CURRENT_TIMESTAMP),
('entities', '0004_access', CURRENT_TIMESTAMP),
('entities', '0005_edits', CURRENT_TIMESTAMP),
('entities', '0006_undo', CURRENT_TIMESTAMP),
('entities', '0007_file_name', CURRENT_TIMESTAMP),
('entities', '0008_search', CURRENT_TIMESTAMP),
('entities', '0009_search_vector', CURRENT_TIMESTAMP),
('entities', '0010_proposal_evidence', CURRENT_TIMESTAMP),
('entities', '0011_rarities', CURRENT_TIMESTAMP),
('entities', '0012_sharing', CURRENT_TIMESTAMP),
('entities', '0013_revocations', CURRENT_TIMESTAMP),
('entities', '0014_hidden_words', CURRENT_TIMESTAMP),
('entities', '0015_present_index', CURRENT_TIMESTAMP),
('entities', '0016_world', CURRENT_TIMESTAMP),
('entities', '0017_named_fields', CURRENT_TIMESTAMP),
('entities', '0018_inverse_facts', CURRENT_TIMESTAMP),
('entities', '0019_prose', CURRENT_TIMESTAMP),
('entities', '0020_source_path', CURRENT_TIMESTAMP),
('entities', '0021_reveals', CURRENT_TIMESTAMP),
('entities', '0022_characters', CURRENT_TIMESTAMP),
('entities', '0023_clock', CURRENT_TIMESTAMP),
('entities', '0024_prose_override', CURRENT_TIMESTAMP),
('entities', '0025_images', CURRENT_TIMESTAMP),
('entities', '0026_grants', CURRENT_TIMESTAMP),
('entities', '0027_job_lane', CURRENT_TIMESTAMP),
('lore_search', '0001_models', CURRENT_TIMESTAMP),
('lore_search', '0002_fields', CURRENT_TIMESTAMP),
('lore_search', '0003_reveals', CURRENT_TIMESTAMP),
('lore_tools', '0001_models', CURRENT_TIMESTAMP),
('mcp_api', '0001_handlers', CURRENT_TIMESTAMP),
('mcp_api', '0002_extracted_passage', CURRENT_TIMESTAMP),
('mcp_api', '0003_encrypted_secrets', CURRENT_TIMESTAMP),
('mcp_api', '0004_moved_models', CURRENT_TIMESTAMP),
('oauth2_provider', '0001_initial', CURRENT_TIMESTAMP),
('seed', '0001_initial', CURRENT_TIMESTAMP),
('seed', '0002_upload', CURRENT_TIMESTAMP),
('seed', '0003_calendar_files', CURRENT_TIMESTAMP),
('seed', '0004_sync_records', CURRENT_TIMESTAMP),
('seed', '0005_file_indexes', CURRENT_TIMESTAMP),
('seed', '0006_question', CURRENT_TIMESTAMP),
('seed', '0007_file_text', CURRENT_TIMESTAMP),
('sessions', '0001_initial', CURRENT_TIMESTAMP),
('templates_engine', '0001_templates', CURRENT_TIMESTAMP)
