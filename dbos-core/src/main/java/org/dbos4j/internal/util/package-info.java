/// Small utilities without domain state. They depend on no other internal package.
package org.dbos4j.internal.util;
