/// Classifies and describes database errors. No message built here contains a secret or a user's
/// value.
package org.dbos4j.internal.jdbc.error;
