<#-- Shared macros. console.js refreshes each element that has the attribute data-live. -->
<#macro page title section="" charts=false>
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · dbos4j</title>
  <link rel="icon" href="/icon.svg">
  <link rel="stylesheet" href="/console.css">
  <script src="/console.js" defer></script>
  <#if charts>
  <link rel="stylesheet" href="/uplot.css">
  <script src="/uplot.js" defer></script>
  <script src="/charts.js" defer></script>
  </#if>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="top">
  <span class="brand"><img src="/icon.svg" alt="" width="24" height="24">dbos4j</span>
  <nav aria-label="Sections">
    <#list ["Overview", "Workflows", "Queues", "Schedules", "Executors", "Versions"] as name>
    <a href="/${name?is_first?then("", name?lower_case)}"<#if name == section> aria-current="page"</#if>>${name}</a>
    </#list>
  </nav>
  <span id="offline" class="badge error" role="status" hidden>Not updating</span>
  <#if !writable><span class="badge">Read-only</span></#if>
</header>
<main id="main">
<#if notice??><p class="notice" role="status">${notice}</p></#if>
<#nested>
</main>
</body>
</html>
</#macro>

<#macro badge state tone=state><span class="badge ${tone?lower_case}">${state?replace("_", " ")?lower_case?cap_first}</span></#macro>

<#macro relativeTime time=""><#if time == "">–<#else><time datetime="${time}" title="${formatTimestamp(time)}">${formatRelativeTime(time)}</time></#if></#macro>

<#macro cacheAge><span class="cache-age muted" id="cache-age" data-live><#if asOf??>Large backlog: statistics were computed <@relativeTime asOf/>.</#if></span></#macro>

<#macro workflowLink id label=id><a class="id" href="/workflow?id=${id?url}" title="${id}">${label}</a></#macro>

<#macro button action label confirm="" class="">
<#if writable><form method="post" action="${action}"<#if confirm != ""> data-confirm="${confirm}"</#if>><button class="${class}">${label}</button></form></#if>
</#macro>

<#macro storedValue stored>
<pre tabindex="0">${formatJson(stored)}</pre>
<#if stored.isCutShort()><p class="muted truncated">Truncated: the full value has ${stored.bytes} bytes.</p></#if>
</#macro>

<#macro table items headings empty>
<#if items?has_content>
<div class="scroll"><table>
  <thead><tr><#list headings as heading><th scope="col"<#if heading?starts_with("#")> class="number"</#if>>${heading?remove_beginning("#")}</th></#list></tr></thead>
  <tbody><#list items as item><tr><#nested item></tr></#list></tbody>
</table></div>
<#else><p class="empty">${empty}</p></#if>
</#macro>

<#macro workflowTable items empty>
<@table items, ["ID", "Status", "Name", "Queue", "Version", "Created", "#Duration"] empty; w>
  <td><@workflowLink w.id/><#if w.reason??><div class="reason" title="${w.reason}">${w.reason}</div></#if></td>
  <td><@badge w.status/></td>
  <td>${w.name}</td>
  <td>${w.queue!"–"}</td>
  <td>${w.version!"–"}</td>
  <td><@relativeTime w.createdAt/></td>
  <td class="number">${formatElapsedTime(w)}</td>
</@table>
</#macro>

<#function formatTargetQuery item><#return "name=${item.name?url}&app=${(item.app!'')?url}"></#function>
