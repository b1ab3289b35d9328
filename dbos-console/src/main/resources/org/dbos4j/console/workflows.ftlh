<#macro field name label hint=""><label>${label}<input name="${name}" value="${search[name]!}" placeholder="${hint}" spellcheck="false"></label></#macro>
<#macro option name value label><option value="${value}"<#if (search[name]!"")?upper_case == value?upper_case> selected</#if>>${label}</option></#macro>
<@page "Workflows" "Workflows">
<div class="heading"><h1>Workflows</h1></div>
<form class="card search" action="/workflows" role="search">
  <@field "id" "ID prefix" "Press / to search"/>
  <label>Status<select name="status">
    <@option "status" "" "Any"/><@option "status" "unfinished" "Unfinished"/>
    <#list statuses as status><@option "status" status status?replace("_", " ")?lower_case?cap_first/></#list>
  </select></label>
  <@field "name" "Name" "Class.method"/>
  <@field "queue" "Queue"/>
  <@field "version" "Version"/>
  <@field "attribute" "Attribute" "name=value"/>
  <label>Created<select name="hours">
    <#list {"": "Any time", "1": "Last hour", "24": "Last day", "168": "Last week"} as hours, label><@option "hours" hours label/></#list>
  </select></label>
  <#list ["parent", "app"] as name><#if search[name]??><@field name name?cap_first/></#if></#list>
  <button class="primary">Search</button>
</form>
<section class="card">
  <@workflowTable listing.items search?has_content?then("No workflow matches.", "No workflow is stored yet.")/>
  <nav class="pages" aria-label="Pages">
    <#if search?has_content><a href="/workflows">Clear the search</a></#if>
    <#if after??><a href="${firstPage}">First page</a></#if>
    <#if listing.next??><a rel="next" href="${firstPage}${firstPage?contains("?")?then("&", "?")}after=${listing.next?url}">Next page</a></#if>
  </nav>
</section>
</@page>
