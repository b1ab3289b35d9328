<#assign title = (status == 404)?then("Not found", (status == 503)?then("Database unavailable", "Request failed"))>
<@page title>
<section class="card failure">
  <h1>${title}</h1>
  <p role="alert">${reason!}</p>
  <button data-back>Go back</button>
</section>
</@page>
